# shellcheck shell=bash
# Bash completion. The flags and the datasets come from the program, so they cannot go stale.
_knnlab() {
    local program=$1 word=$2 previous=$3 choices=
    case $previous in
    -c | --threads)
        compopt +o default 2>/dev/null
        ;;
    -f) ;;
    --color)
        choices="auto always never"
        ;;
    *)
        if [[ $word == -* ]]; then
            choices=$("$program" --help | grep -oE '^  -[-a-z]+')
        else
            choices=$("$program" --json -c datasets | grep -oE '"name": ?"[a-z]+' | sed 's/.*"//')
            compopt -o filenames 2>/dev/null
            mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word"; compgen -f -- "$word")
            return
        fi
        ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _knnlab knnlab
