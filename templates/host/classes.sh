#!/bin/sh
# Reads and copies jars by byte ranges, and filters the logs of a check fork. The first argument names the function.
set -eu
export LC_ALL=C

range() { # FILE OFFSET SIZE
    dd if="$1" iflag=skip_bytes,count_bytes skip="$2" count="$3" bs=1M status=none
}

# SIZE PATH...: for each, "SIZE REAL_PATH", "folder" or "missing", then a NUL, then that much of a file's end.
tails() {
    tail_size=$1
    shift
    for path; do
        if [ -f "$path" ]; then
            printf '%s %s\0' "$(stat -L -c %s "$path")" "$(readlink -f "$path")"
            tail -c "$tail_size" "$path"
        elif [ -d "$path" ]; then
            printf 'folder\0'
        else
            printf 'missing\0'
        fi
    done
}

# Reads lines of "OFFSET SIZE PATH", and prints those bytes.
ranges() {
    while read -r offset size path; do
        range "$path" "$offset" "$size"
    done
}

# SOURCE TARGET: writes the target from pieces, "copy SIZE OFFSET" of the source or "new SIZE" followed by the bytes.
assemble() {
    while read -r kind size offset; do
        if [ "$kind" = copy ]; then
            range "$1" "$offset" "$size"
        else
            dd iflag=fullblock,count_bytes count="$size" bs=1M status=none
        fi
    done >"$2.new"
    sync "$2.new" # so that it is not written out during a measurement
    mv -f "$2.new" "$2"
}

remove() { # PREFIX
    rm -f "$1"*.jar "$1"*.jar.new
}

# PREFIX: the classes that came from the class path, after a line that says whether there is a log.
loaded() {
    for log in "$1"*-classes.log; do
        [ -s "$log" ] || continue
        echo found
        grep -a ' source: \(jar:\)\?\(file\|nested\):' "$log" || true
    done
}

# PREFIX: each different error of linking or reflection once, and once more with each method that it passed through.
errors() {
    cat "$1"*-exceptions.log* 2>/dev/null | awk '
        function once(line) {
            gsub(/[{(]0x[0-9a-f]+[})]/, "", line)
            if (!(line in seen) && ++count <= 2000) {
                seen[line]
                print substr(line, 1, 4000)
            }
        }
        /Exception <a / { error = "" }
        /Exception <a .java\/(lang|util)\/(NoSuch(Method|Field)|NoClassDefFound|ClassNotFound|IllegalAccess|AbstractMethod|IncompatibleClassChange|Instantiation|Verify|Linkage|BootstrapMethod|ExceptionInInitializer|UnsupportedClassVersion|ClassFormat|ClassCircularity|ServiceConfiguration|Security|Match)(Error|Exception)/ {
            error = $0
            once(error)
        }
        error != "" && /thrown in .*method/ { once(error "\t" $0) }
    '
}

"$@"
