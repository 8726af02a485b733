# shellcheck shell=bash
# Completion for bash, on top of bash-completion. The command itself knows what may come next.

_stepprof() {
    # shellcheck disable=SC2034 # _init_completion sets them all.
    local cur prev words cword
    _init_completion -n =: || return

    local program=${words[0]/#\~\//$HOME/} reply kind first
    mapfile -t reply < <("$program" help --complete -- "${words[@]:1:cword-1}" "$cur" 2>/dev/null)
    read -r kind first <<<"${reply[0]-}"
    if [[ $kind != command && $cur == --*=* ]]; then
        cur=${cur#*=}
    fi

    case $kind in
    words)
        reply=("${reply[@]:1}")
        COMPREPLY=("${reply[@]%%$'\t'*}")
        ;;
    files) _filedir ;;
    folders) _filedir -d ;;
    command)
        # COMP_WORDS is also split at "=" and ":", so the position there is found by length.
        local before offset=0 length=0
        printf -v before %s "${words[@]:0:first}"
        while ((length < ${#before} && offset < COMP_CWORD)); do
            ((length += ${#COMP_WORDS[offset]}, ++offset))
        done
        _command_offset "$offset"
        ;;
    esac
}

complete -F _stepprof stepprof
