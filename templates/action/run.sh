#!/bin/bash
# Turns the action's inputs into a command line, and becomes jmhwhy.
set -euo pipefail

words=("$INPUT_COMMAND")

option() {
    [ -z "$2" ] || words+=("$1=$2")
}

case $INPUT_COMMAND in
run)
    option --id "$RUN_ID"
    option --out "$RUN_FOLDER"
    option --on "$INPUT_TARGET"
    option --tier "$INPUT_TIER"
    option --bench "$INPUT_BENCH"
    option --scenario "$INPUT_SCENARIO"
    option --max-time "$INPUT_MAX_TIME"
    option --max-cost "$INPUT_MAX_COST"
    [ "$INPUT_SHARD" = 1/1 ] && shard= || shard=$INPUT_SHARD
    option --shard "$shard"
    [[ $INPUT_POST = true && -z $shard ]] || words+=(--no-post)
    [ "$INPUT_AFFECTED" != true ] || words+=(--affected)
    [ "$INPUT_FLAGGED" != true ] || words+=(--flagged)
    [ "$INPUT_FAIL_ON_REGRESSION" != true ] || words+=(--exit-code)
    ;;
report)
    [ "$INPUT_POST" != true ] || words+=(--post)
    [ "$INPUT_FAIL_ON_REGRESSION" != true ] || words+=(--exit-code)
    # A download of several artifacts gives each a folder; a download of one does not.
    shopt -s nullglob
    reports=("$INPUT_RUNS"/report.jso[n] "$INPUT_RUNS"/*/report.json)
    if [ ${#reports[@]} = 0 ]; then
        echo "::notice::No shard left a report, so there is nothing to merge. Each shard's log says why."
        echo status=skipped >>"$GITHUB_OUTPUT"
        exit
    fi
    words+=("${reports[@]%/report.json}")
    ;;
reap) ;;
*)
    echo "::error::The input 'command' takes run, report or reap."
    exit 2
    ;;
esac

exec "$JMHWHY" "${words[@]}"
