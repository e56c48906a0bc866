#!/bin/bash
# Reads how fast the host's CPUs are while a fork measures: see docs/statistics.md. `gauge_cpu` and
# what it calls run in bash, and the rest in sh.

# A fixed piece of work. Like a JVM's code it is large and full of branches, which a busy neighbour on the same core
# slows down much more than a tight loop.
reference_work() {
    for _ in 1 2 3 4 5 6 7 8; do
        printf -v _ '%d %s %x' 7919 abc 7919
    done
}

# CPU THREADS: whether one of those folders of /proc is of a thread that has that CPU now. Their names have a space.
is_compiling_on() {
    for thread in $2; do
        read -r -a field <"$thread/stat" && [ "${field[3]} ${field[39]}" = "R $1" ] && return 0
    done
    return 1
}

# CPU MILLISECONDS COMPILERS: on that CPU, times the reference work now and then, if something other than the JIT keeps
# it busy. A line of input ends that early. Prints the sum of the busy ticks, and the sum of each reading's ticks times
# its pieces of work a second.
gauge_cpu() {
    [ -n "${EPOCHREALTIME-}" ] || return 0
    end=$((${EPOCHREALTIME//[!0-9]/} + $2 * 1000)) ticks=0 speeds=0 last=
    pause=$(($2 < 2500 ? 25 : $2 / 100))
    printf -v pause '%d.%03d' $((pause / 1000)) $((pause % 1000))
    while :; do
        while read -r label user nice _ && [ "$label" != "cpu$1" ]; do :; done </proc/stat
        now=$((user + nice))
        busy=$((now - ${last:-now})) last=$now
        if [ $busy -gt 0 ] && ! is_compiling_on "$1" "$3"; then
            reference_work # so that what the fork left in the caches does not count
            began=$EPOCHREALTIME
            reference_work
            ended=$EPOCHREALTIME
            taken=$((${ended//[!0-9]/} - ${began//[!0-9]/}))
            [ $taken -le 0 ] || ticks=$((ticks + busy)) speeds=$((speeds + busy * 1000000 / taken))
        fi
        if read -r -t "$pause" _ || [ "${EPOCHREALTIME//[!0-9]/}" -ge $end ]; then break; fi
    done
    echo "gauge=$ticks $speeds"
}

# The folders in /proc of the job's threads that run the optimising compiler.
compiler_threads() {
    grep -lsxzF "JMHWHY_JOB=$JMHWHY_JOB" /proc/[0-9]*/environ | while read -r file; do
        grep -ls '^C2 Compiler' "${file%/*}"/task/*/comm || :
    done | sed 's,/comm$,,'
}

# MILLISECONDS: waits for the first measured iteration, and then gauges each CPU that the job may use for that long.
gauge_host() {
    has bash && has taskset && [ "$(nproc)" -le 16 ] || return 0
    cpus=$(for range in $(sed -n 's/^Cpus_allowed_list://p' /proc/self/status | tr , ' '); do
        seq "${range%-*}" "${range#*-}"
    done)
    mkfifo "$JMHWHY_JOB.stop"
    exec 7<>"$JMHWHY_JOB.stop"
    # JMH prints up to the colon as an iteration begins.
    tail -c +1 -f -s 0.05 "$JMHWHY_JOB/log" | stdbuf -o0 tr : '\n' | {
        grep -qax 'Iteration  *1'
        flock 9 # which stop_gauges waits for
        compilers=$(compiler_threads)
        for cpu in $cpus; do
            taskset -c "$cpu" bash "$0" gauge_cpu "$cpu" "$1" "$compilers" <&7 &
        done
    } 9>"$JMHWHY_JOB.gauging" >>"$JMHWHY_JOB/readings"
}

# Has each of the job's gauges print what it has read.
stop_gauges() {
    [ -e "$JMHWHY_JOB.gauging" ] || return 0
    printf '\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n' 1<>"$JMHWHY_JOB.stop" # a line for each of up to 16
    flock -w 1 "$JMHWHY_JOB.gauging" true || :
}

# MILLISECONDS FOLDER COMMAND...: with no gauge if the time is 0.
run_gauged() {
    # A redirection of the call alone would keep a copy of the job's output open, and the job's end waits for that.
    [ "$1" = 0 ] || { exec >/dev/null 2>&1 && gauge_host "$1"; } &
    shift
    run_in "$@"
}
