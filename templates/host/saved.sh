#!/bin/sh
# Putting a tree back to how it was before its first fork, since a benchmark may write anywhere in it.

# SLOT: a line for each entry, which changes when the entry does. No program can set a file's ctime back.
list_tree() {
    (cd "$1/src" && find . -mindepth 1 \( -path ./.git -o -name '.jmhwhy-*.jar*' \) -prune -o \
        -type d -printf 'folder\t%p\0' -o -printf 'file %C@ %i %s\t%p\0') | LC_ALL=C sort -z
}

note_tree() {
    list_tree "$1" >"$1/listing.new"
    mv "$1/listing.new" "$1/listing"
}

# SLOT: a tree that would take over half of the free space is not saved, and so serves no later run.
save_tree() {
    [ ! -e "$1/listing" ] || return 0
    rm -rf "$1/saved"
    size=$(du -sk "$1/src" | cut -f 1) free=$(df -k --output=avail "$1" | tail -n 1)
    if [ $((2 * size)) -le $((free)) ] && cp -a --reflink=auto "$1/src" "$1/saved"; then
        note_tree "$1"
    else
        rm -rf "$1/built" "$1/saved"
        echo saved=no
    fi
}

# SLOT: copies only what was changed. A tree that was not yet saved has run no fork.
restore_tree() {
    [ -e "$1/listing" ] || return 0
    list_tree "$1" >"$1/now"
    cd "$1/src" || exit
    LC_ALL=C comm -z -13 "$1/listing" "$1/now" | cut -z -f 2- | xargs -0 -r rm -rf
    LC_ALL=C comm -z -23 "$1/listing" "$1/now" >"$1/lost"
    sed -zn 's/^folder\t//p' "$1/lost" | xargs -0 -r mkdir -p
    cd "$1/saved" || exit
    sed -zn 's/^file[^\t]*\t//p' "$1/lost" | xargs -0 -r cp -a --reflink=auto --parents -t "$1/src"
    note_tree "$1"
}
