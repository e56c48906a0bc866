#!/bin/sh
# Learning how often the profiler really samples.

# FOLDER JAVA: makes Spin.java from our input, and compiles it if there is a javac.
prepare_spin() {
    mkdir -p "$1"
    [ ! -e "$1/ready" ] || return 0
    cat >"$1/Spin.java"
    [ "$(tail -n 1 "$1/Spin.java")" = '}' ] || die 'Spin.java arrived in part'
    [ ! -x "${2}c" ] || "${2}c" -J-XX:TieredStopAtLevel=1 -proc:none "$1/Spin.java"
    : >"$1/ready"
}

# SPIN_FOLDER JAVA FOLDER AGENT: spins under the profiler. Prints the CPU time that this took, and its samples.
calibrate() {
    mkdir -p "$3"
    cd "$3" || exit
    if [ ! -s result ]; then
        prepare_spin "$1" "$2"
        main=Spin
        [ -e "$1/Spin.class" ] || main=$1/Spin.java
        spent=$("$2" "$4,collapsed,file=spin.txt" -cp "$1" "$main")
        samples=0
        # shellcheck disable=SC2013 # one number a line
        for count in $(sed -n '/Spin\.spin/s/.* //p' spin.txt); do samples=$((samples + count)); done
        [ $samples -gt 0 ] || die 'it took no samples'
        printf 'nanoseconds=%s\nsamples=%s\n' "${spent##*[!0-9]}" $samples >result
    fi
    cat result
}

# JAVA_HOME CLASS_PATH: compiles Profiler.java, which is our input, into the run's folder `profiler`.
prepare_own_profiler() {
    cat >"$RUN/Profiler.java"
    compile_tool "$1" "$2" "$RUN/Profiler.java" "$RUN/profiler"
}
