#!/bin/sh
# From a git pack to work trees. STORE/git holds the objects of every commit named in STORE/git/known.
# A SLOT is a folder of STORE/trees, with the work tree `src`, the marks `built`, `placed` and `loaded`, and `saved`,
# a copy of the tree from before its first fork.

plain_git() {
    GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1 git -c core.fsync=none -c core.hooksPath=/dev/null "$@"
}

# The entries of a folder, newest first. We named them, with hex digits.
newest() {
    ls -t "$1" 2>/dev/null || :
}

# FOLDER COUNT: keeps that many entries, and all that this run has used.
evict() {
    for entry in $(newest "$1" | tail -n "+$(($2 + 1))"); do
        [ -n "$(find "$1/$entry" -maxdepth 0 -newer "$RUN/turn")" ] || rm -rf "${1:?}/$entry"
    done
}

# Trees borrow the store's objects, so when that has grown too much, both start afresh.
tidy_store() {
    store=$1
    set -- "$store"/git/objects/pack/*.pack
    [ $# -lt 200 ] || rm -rf "$store/trees" "$store/git"
    rm -f "$store"/git/objects/pack/tmp_*
    evict "$store/trees" 8
    evict "$store/data" 16
}

# STORE SLOT...: prints each slot's stamp, which is empty unless it is built, and the commits that are here.
survey() {
    store=$1
    shift
    touch -c "$@"
    if [ ! -e "$RUN/jobs/tidied" ]; then
        tidy_store "$store"
        : >"$RUN/jobs/tidied"
    fi
    for slot; do
        undo_preload "$slot"
        grep -s '^stamp=' "$slot/built" || echo stamp=
    done
    newest "$store/git/known" | sed 's/^/known=/'
}

# STORE UNPACKER COMMIT...: the pack is our input.
receive() {
    store=$1/git unpacker=$2
    shift 2
    [ -d "$store/known" ] || { plain_git init -q --bare --template= "$store" && mkdir -p "$store/known"; }
    $unpacker | plain_git --git-dir="$store" index-pack --stdin >/dev/null
    cd "$store/known" && touch "$@"
}

# STORE COMMIT FOLDER: a repository of its own with the true commit id, since builds ask git for it.
check_out() {
    plain_git init -q --template= "$3"
    echo "$1/git/objects" >"$3/.git/objects/info/alternates"
    echo "$2" >"$3/.git/shallow"
    plain_git -C "$3" checkout -q --detach "$2"
}

# STORE KIND ID PATH: what a checkout leaves out.
complete_tree() {
    case $2 in
    submodule) check_out "$1" "$3" "$4" ;;
    lfs) plain_git --git-dir="$1/git" cat-file blob "$3" >"$4" ;;
    esac
}

# STORE [COMMIT SLOT]...: all at once. Our input holds the last three arguments of each complete_tree.
make_trees() {
    store=$1 workers=
    shift
    cat >"$RUN/jobs/extras.$$"
    exec 8>>"$RUN/jobs/trees.lock" && flock 8
    while [ $# -gt 0 ]; do
        { rm -rf "$2" && check_out "$store" "$1" "$2/src"; } &
        workers="$workers $!"
        shift 2
    done
    for worker in $workers; do wait "$worker"; done
    xargs -0 -r -n 3 sh "$0" complete_tree "$store" <"$RUN/jobs/extras.$$"
}
