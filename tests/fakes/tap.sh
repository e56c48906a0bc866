#!/bin/sh
# tap.sh FOLDER: the forced command of a tapped SSH server. It notes each command, and springs the traps in FOLDER.
folder=$1 command=$SSH_ORIGINAL_COMMAND connection=$PPID
printf '%s\n' "$command" >>"$folder/commands"

for trap in "$folder"/trap-*; do
    [ -d "$trap" ] || break
    read -r skip fault words <"$trap/rule"
    case $command in *"$words"*) ;; *) continue ;; esac
    echo >>"$trap/seen"
    [ "$(wc -l <"$trap/seen")" = $((skip + 1)) ] || continue
    case $fault in
    error) echo 'injected failure' >&2 && exit 1 ;;
    drop) kill -s KILL $connection && exit 1 ;;
    lost) sh -c "$command" >/dev/null 2>&1; kill -s KILL $connection && exit 1 ;;
    stall) kill -s STOP $connection ;;
    SIG*) read -r run <"$folder/pid" && kill -s "${fault#SIG}" "$run" ;;
    esac
done

if [ -e "$folder/input" ]; then
    tee -a "$folder/input" | sh -c "$command"
else
    exec sh -c "$command"
fi
