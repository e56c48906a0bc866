#!/bin/sh
# Usage: attach.sh TOKEN SIZE ARGUMENT... Saves the program on its input where programs may run, and runs it.
token=$1 size=$2 program=
shift 2
trap 'rm -f "$program"' EXIT
trap 'exit 1' HUP INT TERM PIPE

for folder in "${TMPDIR:-/tmp}" /tmp /var/tmp /dev/shm "${HOME:-.}"; do
    program=$folder/jmhwhy-attacher-$token
    (set -C && umask 077 && : >"$program") 2>/dev/null && chmod 700 "$program" && [ -x "$program" ] && break
    rm -f "$program" 2>/dev/null
    program=
done
if [ -z "$program" ]; then
    echo 'no temporary folder is writable and allows programs' >&2
    exit 1
fi
if ! cat >"$program" || [ "$(wc -c <"$program")" -ne "$size" ]; then
    echo "$program arrived in part" >&2
    exit 1
fi
"$program" "$@"
