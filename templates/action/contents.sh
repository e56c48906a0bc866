#!/bin/bash
# contents.sh HEAD BASE...: fetches the submodules and LFS files of a pull request's head, and of the commits at which it
# left those branches. Nothing is checked out. What cannot be had is left for jmhwhy to name.
set -euo pipefail

# URL PARENT: a submodule's address may be relative to its parent's, or be for SSH, where the job has no key.
resolve() {
    local url=$1 parent=${2%/}
    case $url in
    ./* | ../*)
        url=${url#./}
        while [[ $url = ../* ]]; do url=${url#../} parent=${parent%/*}; done
        echo "$parent/$url"
        ;;
    git@*:*) url=${url#git@} && echo "https://${url/://}" ;;
    ssh://git@*) echo "https://${url#ssh://git@}" ;;
    *) echo "$url" ;;
    esac
}

# GIT_DIR URL COMMIT TRUSTED: the addresses are read from TRUSTED, so that a fork sends the job's token nowhere.
fetch_contents() {
    local git=(git --git-dir="$1") key path url id store
    if "${git[@]}" grep -q -F filter=lfs "$3" -- ':(glob)**/.gitattributes'; then
        "${git[@]}" lfs fetch origin "$3" || echo "::warning::The LFS files of $3 could not be fetched."
    fi
    while IFS=$'\n' read -r -d '' key path; do
        id=$("${git[@]}" ls-tree "$3" -- "$path" | awk '$2 == "commit" { print $3 }')
        [[ -n $id && /$path/ != */../* ]] || continue
        url=$(resolve "$("${git[@]}" config --blob "$4:.gitmodules" "${key%.path}.url")" "$2") store=$1/modules/$path
        [ -d "$store" ] || { git init --quiet --bare "$store" && git --git-dir="$store" config remote.origin.url "$url"; }
        if git --git-dir="$store" fetch --quiet --no-tags --depth=1 -- "$url" "$id" </dev/null; then
            # A fork chooses this commit too, and so what it lists in turn.
            [ "$3" != "$4" ] || fetch_contents "$store" "$url" "$id" "$id" </dev/null
        else
            echo "::warning::A submodule of $3 could not be fetched. For a private one, give a 'github-token' that may read it."
        fi
    done < <("${git[@]}" config -z --blob "$4:.gitmodules" --get-regexp '^submodule\..*\.path$' 2>/dev/null)
}

head=$1 folder=$(git rev-parse --absolute-git-dir) origin=$(git remote get-url origin)
export GIT_ALLOW_PROTOCOL=https:${origin%%:*}
shift
for branch; do
    base=$(git merge-base "$head" "$branch" 2>/dev/null) || continue
    [[ $base != "$head" && " ${bases[*]-} " != *" $base "* ]] || continue
    bases+=("$base")
    fetch_contents "$folder" "$origin" "$base" "$base"
done
own=$(git for-each-ref --count=1 --contains "$head" refs/remotes/origin)
[ -n "$own" ] && trusted=$head || trusted=${bases[0]-HEAD}
fetch_contents "$folder" "$origin" "$head" "$trusted"
