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

# Passes on the first and the last two megabytes of its input, and holds no more than that at any time.
clip() {
    half=$((2 << 20))
    stdbuf -o0 head -c $half
    tail -c $((half + 1)) >"$job.end"
    [ ! -s "$job.end" ] || [ "$(stat -c %s "$job.end")" -le $half ] || printf '\n[...]\n'
    [ ! -s "$job.end" ] || { cat "$job.end" && : >"$job.end"; }
}

# The megabytes that are free on the fuller of the two disks that a job writes to.
measure_room() {
    # shellcheck disable=SC2046 # four numbers
    set -- $(stat -f -c '%a %S' "$RUN" "$TEMP")
    room=$((($1 * $2 < $3 * $4 ? $1 * $2 : $3 * $4) >> 20))
}

# Kills the job while a gigabyte is left, or a quarter of what was free. It looks again when 2 GB a second could have
# used up the rest, so on a roomy disk it hardly ever runs beside a fork.
guard_disk() {
    measure_room
    reserve=$((room < 4096 ? room / 4 : 1024))
    while [ "$room" -ge $reserve ]; do
        tenths=$(((room - reserve) / 200 + 1))
        sleep $((tenths / 10)).$((tenths % 10))
        measure_room
    done
    echo full=yes >"$job/record" || :
    kill -s KILL 0
}

run_job() {
    job=$RUN/jobs/$1 seconds=$2 code=0
    shift 2
    [ -p "$RUN/pulse" ]
    guard_disk 8>&- &
    # A process that the job leaves behind may hold its output open, so that goes through a relay which can be ended.
    mkfifo "$job.out" "$job.relayed"
    cat <"$job.out" >"$job.relayed" 8>&- &
    relay=$!
    clip <"$job.relayed" 8>&- &
    clipping=$!
    reading before >"$job/readings"
    timeout --foreground -s KILL "$seconds" sh "$0" "$@" >"$job.out" 2>&1 8>&- || code=$?
    { sleep 1 && kill $relay; } 2>/dev/null 8>&- &
    wait $clipping || :
    stop_gauges
    { reading after && echo "code=$code"; } >>"$job/readings"
    mv "$job/readings" "$job/record"
    kill -s KILL 0
}

wait_for() {
    job=$RUN/jobs/$1
    { flock 8; } 8>>"$job/lock"
    # A job that was killed from outside leaves no record, and may leave processes.
    ! grep -qsx code=0 "$job/record" || return 0
    : >>"$job/record"
    sweep "$1"
    # JMH keeps a copy of all that a fork prints, and a JMH that was killed leaves it behind.
    case $1 in fork-* | preload-*)
        find "$TEMP" -maxdepth 1 -name 'jmh*std???' -user "$(id -u)" -newer "$job/lock" -delete 2>/dev/null || :
        ;;
    esac
    measure_room
    [ "$room" -gt 0 ] || die 'No space left on device' # not even for the record
}

# Prints the record, an empty line and the log.
await_job() {
    wait_for "$1"
    cat "$job/record" && echo && cat "$job/log"
}

# NAME SECONDS: waits that long at most. If the job is still running then, prints the last line of its output.
watch_job() {
    job=$RUN/jobs/$1
    flock -w "$2" "$job/lock" true || echo "line=$(tail -c 2000 "$job/log" 2>/dev/null | tr '\r' '\n' | grep -a . | tail -n 1)"
}

# FOLDER COMMAND...
run_in() {
    cd "$1" || exit
    shift
    exec "$@"
}

# EARLIER PACKER NAME SECONDS GAUGED FOLDER COMMAND...: a whole fork in one call. Prints its files as a tar archive.
run_fork() {
    earlier=$1 packer=$2 name=$3 seconds=$4
    shift 4
    [ -e "$RUN/jobs/$name" ] || rm -rf "$RUN/jobs/$earlier" "$RUN/heap.hprof"
    start_job "$name" "$seconds" run_gauged "$@"
    wait_for "$name"
    tar -C "$job" -c . | $packer
}
