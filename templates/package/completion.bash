# Bash completion for jmhwhy. Commands and options come from its --help, so they are those of the installed version.

_jmhwhy_runs() {
    local folder
    for folder in "${XDG_STATE_HOME:-$HOME/.local/state}"/jmhwhy/runs/*/; do
        [ ! -d "$folder" ] || basename "$folder"
    done
}

# The keys one level under that one.
_jmhwhy_keys() {
    awk -v key="$1:" '/^[^ #\r]/ { inside = index($0, key) == 1; next }
        inside && match($0, /^ +[^ #]/) {
            if (!depth) depth = RLENGTH
            if (RLENGTH == depth) { sub(/:.*/, ""); gsub(/^ +|["\047]/, ""); print }
        }' "$(git rev-parse --show-toplevel)/.jmhwhy.yml"
}

# Not `compgen -W`, which would expand what a branch or tier is called.
_jmhwhy_offer() {
    local word
    while IFS= read -r word; do
        [[ $word != "$1"* ]] || COMPREPLY+=("$(printf %q "$word")")
    done
}

_jmhwhy_candidates() {
    local program=$1 command=$2 previous=$3 current=$4
    if [ "$COMP_CWORD" = 1 ]; then
        "$program" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p'
        printf '%s\n' --help --version
        return
    fi
    case $previous in
    --on) if [ "$command" = profile ]; then echo local; else printf '%s\n' local hetzner; fi ;;
    --event | --events) printf '%s\n' cpu wall alloc lock live goroutine mutex block ;;
    --pid) pgrep -x java ;;
    --example) echo ldbc ;;
    --tier) _jmhwhy_keys tiers ;;
    --scenario) _jmhwhy_keys scenarios ;;
    --base | --head) git for-each-ref --format='%(refname:short)' ;;
    --resume | --run) _jmhwhy_runs ;;
    *)
        if [[ $current = -* ]]; then
            "$program" "$command" --help | sed -n 's/^  \(-., \)\?\(--[a-z][a-z-]*\).*/\2/p'
        elif [ "$command" = report ]; then
            _jmhwhy_runs
        fi
        ;;
    esac
}

_jmhwhy() {
    local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
    # Bash splits --tier=NAME at the sign.
    if [ "$current" = = ]; then
        current=
    elif [ "$previous" = = ]; then
        previous=${COMP_WORDS[COMP_CWORD - 2]}
    fi
    COMPREPLY=()
    _jmhwhy_offer "$current" < <(_jmhwhy_candidates "${1/#\~/$HOME}" "${COMP_WORDS[1]}" "$previous" "$current" 2>/dev/null)
}

# With nothing to offer, bash completes file names.
complete -o default -F _jmhwhy jmhwhy
