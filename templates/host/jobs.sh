#!/bin/sh
# Detached jobs. jobs/NAME holds a job's `log` and, once it has ended, its `record`. It holds `lock` while it runs.

# LABEL: uptime, eight CPU counters, load, available memory in kB, and the ticks that our own children have used.
reading() {
    read -r uptime _ </proc/uptime
    read -r _ user nice system idle iowait irq softirq steal _ </proc/stat
    read -r load _ </proc/loadavg
    while read -r key memory _ && [ "$key" != MemAvailable: ]; do :; done </proc/meminfo
    read -r _ _ _ _ _ _ _ _ _ _ _ _ _ _ _ own_user own_system _ </proc/$$/stat
    echo "$1=$uptime $user $nice $system $idle $iowait $irq $softirq $steal $load $memory $((own_user + own_system))"
}

# NAME SECONDS FUNCTION ARGUMENT...: starts the job, unless it was started before. It gets one line of our input.
start_job() {
    job=$RUN/jobs/$1
    IFS= read -r input || :
    mkdir -p "$job"
    {
        if flock -n 8 && [ ! -e "$job/log" ]; then
            printf '%s\n' "$input" | JMHWHY_JOB=$job setsid -f sh "$0" run_job "$@" >"$job/log" 2>&1
        fi
    } 8>>"$job/lock"
}

run_job() {
    job=$RUN/jobs/$1 seconds=$2 half=$((2 << 20)) code=0
    shift 2
    [ -p "$RUN/pulse" ]
    reading before >"$job/readings"
    timeout --foreground -s KILL "$seconds" sh "$0" "$@" 8>&- || code=$?
    { reading after && echo "code=$code"; } >>"$job/readings"
    if [ "$(stat -c %s "$job/log")" -gt $((2 * half)) ]; then
        { head -c $half "$job/log" && printf '\n[...]\n' && tail -c $half "$job/log"; } >"$job/short" || :
        mv "$job/short" "$job/log"
    fi
    mv "$job/readings" "$job/record"
    kill -s KILL 0
}

wait_for() {
    job=$RUN/jobs/$1
    { flock 8; } 8>>"$job/lock"
    # A job that was killed from outside leaves no record, and may leave processes.
    grep -qsx code=0 "$job/record" || { : >>"$job/record" && sweep "$1"; }
}

# Prints the record, an empty line and the log.
await_job() {
    wait_for "$1"
    cat "$job/record" && echo && cat "$job/log"
}

# FOLDER COMMAND...
run_in() {
    cd "$1" || exit
    shift
    exec "$@"
}

# EARLIER PACKER NAME SECONDS FOLDER COMMAND...: a whole fork in one call. Prints its files as a tar archive.
run_fork() {
    earlier=$1 packer=$2 name=$3 seconds=$4
    shift 4
    [ -e "$RUN/jobs/$name" ] || rm -rf "$RUN/jobs/$earlier" "$RUN/heap.hprof"
    start_job "$name" "$seconds" run_in "$@"
    wait_for "$name"
    tar -C "$job" -c . | $packer
}
