#!/bin/sh
# The files that remote/workspace/workspace.c lists are joined into runs/ID/host.sh in the host's cache, and called as
# `sh host.sh FUNCTION ARGUMENT...`. Each function may be called again after a lost connection.
#
# This one holds a run's life on the host. The keeper owns the locks that make runs take turns. The controller's
# heartbeat reaches it through the pipe `pulse`, and the run is open for as long as that pipe exists.
set -eu
RUN=${0%/*}
CACHE=${RUN%/runs/*}
TEMP=${TMPDIR:-/tmp}

die() {
    printf '%s\n' "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# Kills the processes that have $1 in their environment, with their groups.
kill_marked() {
    for _ in 1 2 3 4 5; do
        marked=$(grep -lszF "$1" /proc/[0-9]*/environ) || [ -n "$marked" ] || return 0
        for file in $marked; do
            pid=${file#/proc/}
            kill -s KILL -- "-${pid%/*}" "${pid%/*}" 2>/dev/null || :
        done
    done
}

# Kills the jobs whose names begin with $1. Their processes carry a mark, which finds those that left the group too.
sweep() {
    kill_marked "JMHWHY_JOB=$RUN/jobs/$1"
}

# SECONDS: waits for a scenario's keepers to stop its services. Should one have been killed, its processes are too.
await_services() {
    [ ! -d "$RUN/sample" ] || ! flock -w "$1" "$CACHE/services.lock" true || kill_marked "JMHWHY_SAMPLE=$RUN/sample"
}

release() {
    rm -f "$RUN/pulse" "$RUN/turn"
    sweep ''
    await_services 2
}

open_run() {
    [ -r /proc/uptime ] || die 'the host must run Linux'
    for tool in flock setsid timeout tar; do
        has $tool || die "$tool is missing"
    done
    if [ -e "$RUN/jobs" ]; then # an earlier attempt of this run
        release
        rm -rf "$RUN/jobs" "$RUN/scratch"
    fi
    mkdir "$RUN/jobs" "$RUN/scratch"
    mkfifo "$RUN/pulse"
    printf '%s=%s\n' run "$RUN" cache "$CACHE" temp "$TEMP"
}

# SECONDS: how long the host waits for a silent controller; 0 if only the end of our input tells that it is gone.
heartbeat() {
    [ -p "$RUN/pulse" ] || return 0
    JMHWHY_JOB=$RUN/jobs/heartbeat cat 1<>"$RUN/pulse"
    [ "$1" != 0 ] || [ ! -p "$RUN/pulse" ] || close_run remove
}

keeper() {
    while [ -p "$RUN/pulse" ] && timeout "$1" head -n 1 <&7; do :; done
    exec env -u JMHWHY_JOB sh "$0" close_run remove
}

# Says whether the turn came within a second. One lock is the machine's, for all its users; the other guards the cache.
take_turn() {
    if [ ! -e "$RUN/turn" ]; then
        [ -e "$TEMP/jmhwhy.lock" ] || (umask 022 && : >>"$TEMP/jmhwhy.lock")
        exec 8<"$TEMP/jmhwhy.lock" 9>>"$CACHE/lock"
        { flock -w 1 8 && flock -w 1 9; } || return 0
        : >"$RUN/turn"
        JMHWHY_JOB=$RUN/jobs/keeper setsid -f sh "$0" keeper "$1" 7<>"$RUN/pulse" </dev/null >/dev/null 2>&1
    fi
    echo turn=ours
}

settle() {
    timeout 300 sync -f "$RUN" || :
}

close_run() {
    release
    [ "$1" = keep ] || timeout 3 rm -rf "$RUN" || setsid -f rm -rf "$RUN" </dev/null >/dev/null 2>&1
}
