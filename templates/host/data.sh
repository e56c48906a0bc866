#!/bin/sh
# Data sets. A SET is a folder of STORE/data: `files`, and their checksums in `sums`, which is written last.

# The URL comes as a line of curl's configuration, on our input, so that no other process can see it.
fetch_url() {
    has curl || die 'curl is missing'
    curl -q -fsSL -g --path-as-is --proto-redir =https --connect-timeout 20 --speed-limit 1000 --speed-time 60 -K - "$@"
}

# Prints what changes when the file at the URL does; nothing if the server does not tell.
data_version() {
    fetch_url -r 0-0 -m 60 -D "$RUN/jobs/headers" 2>/dev/null | head -c 1 >/dev/null
    sed -n '/^HTTP.* 20[06]/,$p' "$RUN/jobs/headers" 2>/dev/null | grep -iE '^(etag|last-modified):' || :
    rm -f "$RUN/jobs/headers"
}

# SET
has_data() {
    [ ! -e "$1/sums" ] || { touch "$1" && echo data=here; }
}

# SET NAME STRIP: makes the set from its file `download`. A negative STRIP leaves that packed, as NAME.
adopt_data() {
    cd "$1" || exit
    rm -rf sums unpacked files
    mkdir unpacked files
    if [ "$3" -lt 0 ]; then
        mv download "files/$2"
    else
        if [ "$(head -c 2 download)" = PK ]; then
            has unzip || die 'unzip is missing'
            unzip -q download -d unpacked
        else
            tar -x --no-same-owner -f download -C unpacked
        fi
        chmod -R u+rwX unpacked
        find unpacked -mindepth $(($3 + 1)) -maxdepth $(($3 + 1)) -exec cp -alf -t files {} +
    fi
    rm -rf unpacked download
    (cd files && find . -type f -exec sha256sum {} +) >sums.new
    [ -s sums.new ] || die 'it holds no file at that depth'
    mv sums.new sums
}

download_data() {
    mkdir -p "$1"
    fetch_url -o "$1/download" || exit 69
    adopt_data "$@"
}

# SET FOLDER EXPECTED...: a copy, since a benchmark may write to its data.
place_data() {
    from=$1 into=$2
    shift 2
    mkdir -p "$into"
    cp -R --reflink=auto --remove-destination "$from/files/." "$into"
    cd "$into" || exit
    sha256sum --quiet -c "$from/sums" || die 'the copy differs from the download'
    for path; do
        [ -e "$path" ] || die "$path is missing; it holds $(cd "$from/files" && find . -mindepth 1 -maxdepth 2 \
            -printf '%P\n' | sort | head -n 8 | paste -s -d ' ')"
    done
}

# SLOT
mark_placed() {
    : >"$1/placed"
}
