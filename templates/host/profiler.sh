#!/bin/sh
# Learning how often the profiler really samples.

# FOLDER JAVA AGENT: spins under the profiler. Prints the CPU time that this took, and the samples that it got.
calibrate() {
    mkdir -p "$1"
    cd "$1" || exit
    if [ ! -s result ]; then
        cat >Spin.java
        agent=$3,collapsed,file=spin.txt
        # Before release 11, java cannot run a source file.
        spent=$("$2" "$agent" -XX:TieredStopAtLevel=1 Spin.java) || { "${2}c" Spin.java && spent=$("$2" "$agent" -cp . Spin); }
        samples=0
        while IFS= read -r stack; do
            case $stack in *Spin.spin*) samples=$((samples + ${stack##* })) ;; esac
        done <spin.txt
        [ $samples -gt 0 ] || die 'it took no samples'
        printf 'nanoseconds=%s\nsamples=%s\n' "${spent##*[!0-9]}" $samples >result
    fi
    cat result
}
