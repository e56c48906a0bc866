#!/bin/sh
# One sample of a scenario. remote/scenario/plan.c writes $SAMPLE/plan, which sets the variables that are only read
# here, and has a function `service_N` that sets those of each service. What is to be fetched goes to $SAMPLE/out.
#
# Each command runs under a keeper (remote/attach/attacher/keeper.c), which carries no job's mark. So when the job is
# killed, the keepers still stop what they started. They hold the cache's services.lock until they have.
# shellcheck disable=SC2154
SAMPLE=$RUN/sample

fact() {
    printf '%s=%s\n' "$1" "$2" >>"$SAMPLE/out/facts"
}

# LOG SENTENCE
fail_sample() {
    fact failure "$2"
    tail -n 60 "$1" 2>/dev/null | tail -c 20000 >"$SAMPLE/out/failure.log"
    die "$2"
}

# FUNCTION ARGUMENT...: calls it for each service in order, with `index` and the service's variables set.
each_service() {
    for index in $(seq "$services"); do
        "service_$index"
        "$@"
    done
}

# FUNCTION ARGUMENT...: the same for each JVM, with `jvm`, its folder here; `pid`; `name`, its service's; and a folder
# for its files, which it calls `inner` and we call `outer`.
each_jvm() {
    for jvm in "$SAMPLE"/jvms/*; do
        [ -e "$jvm/about" ] || continue
        read -r pid name inner outer <"$jvm/about"
        "$@"
    done
}

# NAME LASTS STOP COMMAND...: `ended-NAME` gets its status, and descriptor 3 then a line.
keep() {
    kept=$1 lasts=$2 stop_command=$3
    shift 3
    env -u JMHWHY_JOB "JMHWHY_SAMPLE=$SAMPLE" "$attacher" keep $$ "$lasts" "$SAMPLE/ended-$kept" "$stop_command" "$@" \
        </dev/null &
    keepers="$! $keepers"
}

# The newest keeper's processes.
stop_newest() {
    kill "${keepers%% *}" 2>/dev/null || :
    wait "${keepers%% *}" || :
    keepers=${keepers#* }
}

check_service() {
    [ ! -e "$SAMPLE/ended-service-$name" ] || fail_sample "$SAMPLE/logs/service-$name" \
        "the service \`$name\` ended with status $(cat "$SAMPLE/ended-service-$name") $1"
}

check_jvm() {
    [ -e "/proc/$pid/root/" ] || fail_sample "$SAMPLE/logs/service-$name" "a JVM of the service \`$name\` ended $1"
}

check_memory() {
    ! grep -qsF java.lang.OutOfMemoryError "$SAMPLE/logs/service-$name" ||
        fail_sample "$SAMPLE/logs/service-$name" "the service \`$name\` ran out of memory $1"
}

# WHEN. A service's death explains a load that failed, so it is looked for first.
check_services() {
    each_service check_memory "$1"
    each_service check_service "$1"
    each_jvm check_jvm "$1"
}

seconds_up() {
    cut -d . -f 1 /proc/uptime
}

start_service() {
    lasts=family
    [ -z "$stop$pids" ] || lasts=failure
    keep "service-$name" $lasts "$stop" env ${java_options:+"JAVA_TOOL_OPTIONS=${JAVA_TOOL_OPTIONS-} $java_options"} \
        sh -c "$start" >"$SAMPLE/logs/service-$name" 2>&1
    echo $! >"$SAMPLE/keeper-$name"
    deadline=$(($(seconds_up) + ready_seconds))
    # A server that is starting may take a connection and never answer it.
    until timeout -s KILL $((ready_seconds < 10 ? ready_seconds : 10)) sh -c "${ready:-:}" >"$SAMPLE/logs/ready-$name" 2>&1 </dev/null; do
        (check_services "before \`$name\` was ready") || exit
        if [ "$(seconds_up)" -gt $deadline ]; then
            tail -n 3 "$SAMPLE/logs/ready-$name" | sed 's/^/ready: /' >>"$SAMPLE/logs/service-$name"
            fail_sample "$SAMPLE/logs/service-$name" "the service \`$name\` was not ready within $ready_seconds s"
        fi
        sleep 0.1
    done
}

jcmd() {
    "$attacher" send "$pid" jcmd "$1" '' ''
}

# OPTIONS: of async-profiler.
tell_profiler() {
    "$attacher" send "$pid" load "$inner/libasyncProfiler.so" true "$1" >"$jvm/said" 2>&1 &&
        grep -qx '\(return code: \)\?0' "$jvm/said"
}

fail_profiler() {
    cat "$outer/profiler.log" >>"$jvm/said" 2>/dev/null || :
    fact profiler failed
    fail_sample "$jvm/said" "the profiler did not $1 in the service \`$name\`"
}

# A JVM that sees our files writes into our folder, by a path that no option can misread. Another gets one in its /tmp.
give_folder() {
    inner=/proc/$$/fd/7/$pid outer=/proc/$$/fd/7/$pid
    [ "$(stat -c %u "/proc/$pid")" != "$(id -u)" ] ||
        [ "$(stat -L -c %d:%i "/proc/$pid/root$inner" 2>/dev/null)" != "$(stat -L -c %d:%i "$outer")" ] || return 0
    outer=$(mktemp -d "/proc/$pid/root/tmp/jmhwhy-XXXXXXXXXX" 2>"$jvm/said") || return 1
    inner=${outer#"/proc/$pid/root"}
    chown "$(stat -c %u:%g "/proc/$pid")" "$outer" || :
}

# The profiler is loaded before the warm-up, so that the JIT's code has the details that it needs. A JVM that
# cannot be reached, such as another user's, is left out.
prepare_jvm() {
    mkdir "$jvm"
    if ! give_folder || ! jcmd VM.uptime >"$jvm/said" 2>&1; then
        case $outer in */tmp/jmhwhy-*) rm -rf "$outer" ;; esac
        [ -z "$profile" ] || [ ! -e "/proc/$pid" ] || fact unreached "$name"
        return 0
    fi
    echo "$pid $name $inner $outer" >"$jvm/about"
    jcmd "VM.log output=$inner/gc.log what=gc,gc+phases decorators=uptime" >/dev/null || : # it takes Java 9
    if [ -n "$dump_oom" ]; then
        jcmd "VM.set_flag HeapDumpPath $inner/oom.hprof" >/dev/null || :
        jcmd 'VM.set_flag HeapDumpOnOutOfMemoryError true' >/dev/null || :
    fi
    [ -n "$profile" ] || return 0
    if grep -q libasyncProfiler "/proc/$pid/maps"; then
        echo 'it has loaded an async-profiler of its own' >"$jvm/said"
        fail_profiler start
    fi
    cp "$profiler" "$outer/libasyncProfiler.so"
    chmod a+rx "$outer/libasyncProfiler.so"
    tell_profiler "version,file=$inner/version" || fail_profiler load
    [ -z "$memory" ] || tell_profiler "start,$profile" || : # the live objects take Java 11
}

# What a container engine started is no descendant of ours. The attacher passes over any that is older than its keeper.
find_jvms() {
    others=
    [ -z "$pids" ] || others=$(timeout 60 sh -c "$pids" 2>"$SAMPLE/logs/pids-$name" </dev/null) ||
        fail_sample "$SAMPLE/logs/pids-$name" "\`pids\` of the service \`$name\` failed"
    others=$(printf '%s\n' "$others" | tr -cs '0-9' ' ')
    roots="$roots $(cat "$SAMPLE/keeper-$name") $others"
    # shellcheck disable=SC2046,SC2086 # one word a process
    for pid in $("$attacher" jvms $(cat "$SAMPLE/keeper-$name") $others); do
        jvm=$SAMPLE/jvms/$pid
        [ -e "$jvm" ] || prepare_jvm
    done
}

# Patched jars test something only if a service runs them, wherever they were copied to on the way.
look_for_patch() {
    for open in "/proc/$pid"/fd/*; do
        for copy in "$SAMPLE"/patched/*; do
            [ ! -f "$open" ] || ! cmp -s "$open" "$copy" || found=yes
        done
    done
}

check_patch() {
    found=
    each_jvm look_for_patch
    [ -n "$found" ] || { fact patch unused && fail_sample /dev/null 'no JVM of the services has opened a patched jar'; }
}

look_for_options() {
    ! grep -qaF -- "$java_options" "/proc/$pid/environ" || found=yes
}

# A container engine does not pass them on by itself.
check_options() {
    found=
    each_jvm look_for_options
    [ -n "$found" ] || { fact patch unused && fail_sample /dev/null 'no JVM of the services got JAVA_TOOL_OPTIONS'; }
}

# PHASE SECONDS. Sets `load_code`.
run_load() {
    keep "$1" command '' env "JMHWHY_PHASE=$1" "JMHWHY_SECONDS=$2" "JMHWHY_LATENCY=$SAMPLE/$1.hlog" \
        timeout -k 5 $(($2 * 2 + load_patience)) sh -c "$load" >"$SAMPLE/logs/$1" 2>"$SAMPLE/logs/$1-errors"
    until [ -s "$SAMPLE/ended-$1" ]; do
        read -r _ <&3
        check_services "during the load's $1 phase"
    done
    read -r load_code <"$SAMPLE/ended-$1"
    stop_newest
}

check_load() {
    [ "$load_code" = 0 ] || sleep 0.3 # a service that is dying may not have gone yet
    check_services "during the load's $1 phase"
    [ "$load_code" != 0 ] || return 0
    cat "$SAMPLE/logs/$1" "$SAMPLE/logs/$1-errors" >"$SAMPLE/both"
    [ "$load_code" != 124 ] || fail_sample "$SAMPLE/both" "the load did not end in its $1 phase; give it \$JMHWHY_SECONDS"
    fail_sample "$SAMPLE/both" "the load failed with status $load_code in its $1 phase"
}

# An address may name the ports' variables.
expand() {
    sh -c "printf %s \"$1\""
}

scrape() {
    while :; do
        echo "# jmhwhy $(date +%s.%3N)"
        curl -sSf --noproxy '*' -m 10 --max-filesize 16000000 "$1" 2>"$SAMPLE/logs/metrics-$name" || :
        echo
        sleep "$scrape_seconds"
    done
}

start_watching() {
    if [ -n "$metrics" ]; then
        scrape "$(expand "$metrics")" >"$SAMPLE/out/metrics-$name" 3>&- 6>&- &
        scrapers="$scrapers $!"
    fi
    if [ -n "$pprof" ] && [ -n "$pprof_page" ]; then
        curl -sSf --noproxy '*' -m $((measure + 60)) -o "$SAMPLE/pprof-$name" \
            "$(expand "$pprof")/$pprof_page?seconds=$measure" 2>"$SAMPLE/logs/pprof-$name" 3>&- 6>&- &
        echo $! >"$SAMPLE/fetching-$name"
    fi
}

await_pprof() {
    [ -e "$SAMPLE/fetching-$name" ] || return 0
    if ! wait "$(cat "$SAMPLE/fetching-$name")"; then
        fact profiler failed
        fail_sample "$SAMPLE/logs/pprof-$name" "\`pprof\` of the service \`$name\` gave no profile"
    fi
    gzip -dcf <"$SAMPLE/pprof-$name" >"$SAMPLE/out/pprof-$name"
}

# FILE LABEL
pack_dump() {
    [ -s "$1" ] || return 0
    gzip -1 <"$1" >"$SAMPLE/dumps/part"
    rm -f "$1"
    mv "$SAMPLE/dumps/part" "$SAMPLE/dumps/$name-$pid-$2.hprof.gz"
}

# LABEL
dump_heap() {
    jcmd "GC.heap_dump $inner/heap.hprof" >"$jvm/dumped" 2>&1 || rm -f "$outer/heap.hprof"
    [ -s "$outer/heap.hprof" ] || fact undumped "$name"
    pack_dump "$outer/heap.hprof" "$1"
}

# The megabytes that the last collection left.
heap_level() {
    { echo 0 && sed -n 's/.*->\([0-9][0-9]*\)M(.*/\1/p' "$outer/gc.log" 2>/dev/null; } | tail -n 1
}

# Dumps again whenever a tenth more is alive. A young collection leaves garbage too, so a full one decides.
dump_at_peak() {
    peak=$(cat "$jvm/peak" 2>/dev/null) || peak=-1
    [ $(($(heap_level) * 10)) -gt $((peak * 11)) ] || return 0
    jcmd GC.run >/dev/null || :
    [ $(($(heap_level) * 10)) -gt $((peak * 11)) ] || return 0
    heap_level >"$jvm/peak"
    dump_heap peak
}

# Until the load ends. A time that passes during a dump is made up for.
dump_on_time() {
    began=$(seconds_up)
    # shellcheck disable=SC2086 # one word a time
    set -- $dump_times
    until [ -e "$SAMPLE/ended-measure" ]; do
        if [ $# -gt 0 ] && [ $(($(seconds_up) - began)) -ge "$1" ]; then
            each_jvm dump_heap "$1s"
            shift
        else
            sleep 0.25
        fi
        [ -z "$dump_peak" ] || each_jvm dump_at_peak
    done
}

open_jvm() {
    jcmd VM.uptime >"$jvm/uptime" || :
    [ -z "$profile" ] || [ -n "$memory" ] || tell_profiler "start,$profile,log=$inner/profiler.log" ||
        fail_profiler start
    "$attacher" cpu "$pid" >"$jvm/before"
}

close_jvm() {
    after=$("$attacher" cpu "$pid")
    [ -z "$memory" ] || jcmd GC.class_histogram >"$SAMPLE/out/classes-$pid" || rm -f "$SAMPLE/out/classes-$pid"
    [ -z "$profile" ] || tell_profiler "stop,collapsed,$profile,file=$inner/stacks" || [ -n "$memory" ] ||
        { check_services 'as the load ended' && fail_profiler stop; }
    [ ! -f "$outer/stacks" ] || cat "$outer/stacks" >"$SAMPLE/out/stacks-$pid"
    [ ! -f "$outer/gc.log" ] || tail -c 4000000 "$outer/gc.log" >"$SAMPLE/out/gc-$pid"
    fact jvm "$pid $name $(cat "$jvm/before") $after $(head -n 1 "$jvm/uptime")"
}

measure_window() {
    [ -z "$dump_start" ] || each_jvm dump_heap start
    each_jvm open_jvm
    each_service start_watching
    dumper=
    if [ -n "$dump_times$dump_peak" ]; then
        dump_on_time 3>&- 6>&- &
        dumper=$!
    fi
    fact started "$(date +%s.%3N)"
    # shellcheck disable=SC2086 # one word a process
    fact before "$("$attacher" cpu $roots)"
    run_load measure "$measure"
    # shellcheck disable=SC2086
    fact after "$("$attacher" cpu $roots)"
    # shellcheck disable=SC2086
    [ -z "$scrapers" ] || kill $scrapers || :
    [ -z "$dumper" ] || wait $dumper || :
    check_load measure
    each_jvm close_jvm
    [ -z "$dump_peak" ] || each_jvm dump_at_peak
    [ -z "$dump_end" ] || each_jvm dump_heap end
    each_service await_pprof
    check_services 'as the load ended'
}

leave_jvm() {
    pack_dump "$outer/oom.hprof" oom || :
    [ "$inner" = "$outer" ] || rm -rf "$outer"
}

# The time of processes that are not our descendants would otherwise count as a disturbance.
note_outsiders() {
    # shellcheck disable=SC2086 # one word a process
    [ -z "$roots" ] || fact outsiders "$("$attacher" cpu $$ $roots) $("$attacher" cpu $$)"
}

end_sample() {
    note_outsiders
    each_jvm leave_jvm
    while [ -n "$keepers" ]; do stop_newest; done
}

# ALWAYS WORD...: of the files that a command names, gives the tree head's, so that all arms get the same load.
lend_files() {
    always=$1
    shift
    for word; do
        word=${word#*=}
        case $word in /* | *..*) continue ;; esac
        [ -f "$head_folder/$word" ] || continue
        [ -n "$always" ] || [ ! -e "$word" ] || continue
        if ! cmp -s "$head_folder/$word" "$word" &&
            plain_git -C "$head_folder" ls-files --error-unmatch -- "$word" >/dev/null 2>&1; then
            mkdir -p "$(dirname -- "$word")"
            cp -p --remove-destination -- "$head_folder/$word" "$word"
            fact lent "${word#./}"
        fi
    done
}

# COPY TREE PATH: the tree is restored after the sample.
put_in_place() {
    case $(realpath "$(dirname "$2/$3")")/ in "$2"/*) ;; *) die "a link leads $3 out of the work tree" ;; esac
    cp --reflink=auto --remove-destination "$1" "$2/$3"
    ln -s "$1" "$SAMPLE/patched/${1##*/}"
}

name_port() {
    export "JMHWHY_PORT_$variable=$((JMHWHY_PORT + index - 1))"
}

# shellcheck disable=SC1091 # the plan is written for each sample
sample() {
    . "$SAMPLE/plan"
    keepers='' roots='' scrapers=''
    mkfifo "$SAMPLE/news"
    exec 3<>"$SAMPLE/news" 6>>"$CACHE/services.lock" 7<"$SAMPLE/jvms"
    flock -w 120 6 || die 'the services of an earlier sample are still stopping'
    trap end_sample EXIT
    cd "$folder" || exit
    prepare_tree
    JMHWHY_PORT=$("$attacher" ports $((services + 16))) || die 'no ports are free'
    export JMHWHY_PORT JMHWHY_SIDE="$side" JAVA_HOME="$java_home" PATH="$java_home/bin:$PATH" \
        COMPOSE_PROJECT_NAME="$project" JMHWHY_SECONDS="$measure"
    export K6_NO_THRESHOLDS="${K6_NO_THRESHOLDS-true}" # a head that crosses one is to be measured, not to fail
    export K6_SUMMARY_TREND_STATS="${K6_SUMMARY_TREND_STATS-avg,min,med,max,p(75),p(90),p(95),p(99),p(99.9)}"
    each_service name_port
    each_service start_service
    each_service find_jvms
    if [ "$warmup" -gt 0 ]; then
        run_load warmup "$warmup"
        check_load warmup
    fi
    roots=
    each_service find_jvms
    [ -z "$(ls "$SAMPLE/patched")" ] || check_patch
    [ -z "$tests_options" ] || check_options
    measure_window
}

# NAME SECONDS SLOT: a whole sample in one call, with the plan as our input. Prints its files as a tar archive.
run_sample() {
    if [ ! -e "$RUN/jobs/$1" ]; then
        rm -rf "$SAMPLE"
        (umask 077 && mkdir "$SAMPLE")
        mkdir "$SAMPLE/out" "$SAMPLE/logs" "$SAMPLE/jvms" "$SAMPLE/dumps" "$SAMPLE/patched"
        cat >"$SAMPLE/plan"
        [ "$(tail -n 1 "$SAMPLE/plan")" = '# end' ] || die 'the plan arrived in part'
    fi
    start_job "$1" "$2" sample </dev/null
    wait_for "$1"
    await_services 120
    (restore_tree "$3")
    cd "$SAMPLE" || exit
    for log in logs/*; do
        [ ! -s "$log" ] || tail -c 200000 "$log" >"out/log-${log#logs/}"
    done
    [ ! -f measure.hlog ] || cp measure.hlog out/latency.hlog
    ls dumps >out/dumps
    cp "$job/record" "$job/log" out
    tar -C out -c .
}

# FOLDER JAVA JAR: compiles Latency.java from our input once, and has it read the last sample's HdrHistogram log.
read_latency() {
    if [ ! -e "$1/ready" ]; then
        mkdir -p "$1"
        cat >"$1/Latency.java"
        "${2}c" -J-XX:TieredStopAtLevel=1 -proc:none -cp "$3" "$1/Latency.java"
        : >"$1/ready"
    fi
    "$2" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp "$1:$3" Latency "$SAMPLE/measure.hlog"
}
