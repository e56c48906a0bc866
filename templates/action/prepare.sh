#!/bin/bash
# Fetches the history, submodules and LFS files that a checkout lacks, and outputs the run's `id`, `folder` and `artifact`.
# The pull request arrives as git objects only: none of it is checked out, built or run here.
set -euo pipefail

fail() {
    echo "::error::$1"
    exit 2
}

number=${PULL_NUMBER//[# ]/}
head=${PULL_HEAD// /}
[[ $number =~ ^[0-9]*$ ]] || fail "The input 'pr' takes a pull request's number."
[[ $head =~ ^([0-9a-fA-F]{7,40})?$ ]] || fail "The input 'sha' takes a commit's id."
[[ $INPUT_SHARD =~ ^([0-9]+/[0-9]+)?$ ]] || fail "The input 'shard' takes I/N, such as 2/4."
git rev-parse --git-dir >/dev/null || fail "There is no repository here. Put actions/checkout before this step."

# The token goes into no file and no argument. The empty value drops the header that a checkout may have left.
credentials=$(printf 'x-access-token:%s' "$GITHUB_TOKEN" | base64 -w0)
echo "::add-mask::$credentials"
header="http.$GITHUB_SERVER_URL/.extraheader"
export GIT_TERMINAL_PROMPT=0 GIT_CONFIG_COUNT=2
export GIT_CONFIG_KEY_0=$header GIT_CONFIG_VALUE_0=
export GIT_CONFIG_KEY_1=$header GIT_CONFIG_VALUE_1="Authorization: basic $credentials"

fetch() {
    git fetch --quiet --no-tags --no-recurse-submodules --no-filter "$@"
}

# Every branch, since the configuration may name the base; and whole, since a cut history can give a wrong merge base.
wanted=('+refs/heads/*:refs/remotes/origin/*')
[ -z "$number" ] || wanted+=("+refs/pull/$number/head:refs/remotes/pull/$number/head")
options=()
[ "$(git rev-parse --is-shallow-repository)" = false ] || options+=(--unshallow)
[ "$(git config remote.origin.promisor)" != true ] || options+=(--refetch) # a sparse checkout has few blobs
fetch "${options[@]}" origin "${wanted[@]}" || fetch "${options[@]}" origin "${wanted[@]}" ||
    fail "The commits could not be fetched. Check the pull request's number, and that the job has 'contents: read'."

# After a force-push, the commit that was approved is on no ref.
if [ -n "$head" ] && ! git cat-file -e "$head^{commit}" 2>/dev/null; then
    fetch origin "$head" || fail "The commit $head is not in the repository. Give all 40 digits of its id."
fi

# The base branch is the pull request's, or the configuration's. A dispatch learns the first from GitHub's trial merge.
if [ -n "$head$number" ]; then
    branches=("$PULL_BASE" HEAD)
    [[ -n $PULL_BASE || -z $number ]] || ! fetch origin "refs/pull/$number/merge" 2>/dev/null || branches[0]=$(git rev-parse FETCH_HEAD^)
    configured=$(git show HEAD:.jmhwhy.yml 2>/dev/null | sed -n "s/^base_branch: *['\"]\?\([^'\" #\r]*\).*/\1/p") || :
    "${0%/*}/contents.sh" "$(git rev-parse "${head:-refs/remotes/pull/$number/head}^{commit}")" "${branches[@]}" \
        "refs/remotes/origin/${configured:-HEAD}"
fi

id=$(date -u +%Y%m%d-%H%M%S)-$(od -An -N3 -tx1 /dev/urandom | tr -d ' ')
# A shard that is run again replaces its artifact, so that the merge sees each once.
shard=${INPUT_SHARD:+shard-${INPUT_SHARD/\//-of-}}
{
    echo "id=$id"
    echo "folder=$RUNNER_TEMP/jmhwhy/$id"
    echo "artifact=jmhwhy-${shard:-$id}"
} >>"$GITHUB_OUTPUT"
