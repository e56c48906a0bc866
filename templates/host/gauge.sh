#!/bin/bash
# Reads how fast the host's CPUs are while a fork measures: see docs/statistics.md. Only `gauge_cpu` runs in bash.

# A fixed piece of work. Like a JVM's code it is large and full of branches, which a busy neighbour on the same core
# slows down much more than a tight loop.
reference_work() {
    for _ in 1 2 3 4 5 6 7 8; do
        printf -v _ '%d %s %x' 7919 abc 7919
    done
}

# CPU MILLISECONDS: on that CPU, times the reference work now and then, if a program keeps the CPU busy. Prints the sum
# of the busy ticks, and the sum of each reading's ticks times its speed, in pieces of work a second.
gauge_cpu() {
    [ -n "${EPOCHREALTIME-}" ] || return 0
    end=$((${EPOCHREALTIME//[!0-9]/} + $2 * 1000)) ticks=0 speeds=0 last=
    pause=$(($2 < 1500 ? 15 : $2 / 100))
    printf -v pause '%d.%03d' $((pause / 1000)) $((pause % 1000))
    while :; do
        while read -r label user nice _ && [ "$label" != "cpu$1" ]; do :; done </proc/stat
        now=$((user + nice))
        busy=$((now - ${last:-now})) last=$now
        if [ $busy -gt 0 ]; then
            reference_work # so that what the fork left in the caches does not count
            began=$EPOCHREALTIME
            reference_work
            ended=$EPOCHREALTIME
            taken=$((${ended//[!0-9]/} - ${began//[!0-9]/}))
            [ $taken -le 0 ] || ticks=$((ticks + busy)) speeds=$((speeds + busy * 1000000 / taken))
        fi
        read -r -t "$pause" _ || :
        [ "${EPOCHREALTIME//[!0-9]/}" -lt $end ] || break
    done
    echo "gauge=$ticks $speeds"
}

# MILLISECONDS: waits for the first measured iteration, and then gauges each CPU that the job may use for that long.
gauge_host() {
    has bash && has taskset && [ "$(nproc)" -le 16 ] || return 0
    cpus=$(for range in $(sed -n 's/^Cpus_allowed_list://p' /proc/self/status | tr , ' '); do
        seq "${range%-*}" "${range#*-}"
    done)
    mkfifo "$JMHWHY_JOB.silent"
    # JMH prints up to the colon as an iteration begins.
    tail -c +1 -f -s 0.05 "$JMHWHY_JOB/log" | stdbuf -o0 tr : '\n' | {
        grep -qax 'Iteration  *1'
        for cpu in $cpus; do
            taskset -c "$cpu" bash "$0" gauge_cpu "$cpu" "$1" 0<>"$JMHWHY_JOB.silent" >>"$JMHWHY_JOB/readings" &
        done
    }
}

# MILLISECONDS FOLDER COMMAND...: with no gauge if the time is 0.
run_gauged() {
    [ "$1" = 0 ] || gauge_host "$1" >/dev/null 2>&1 &
    shift
    run_in "$@"
}
