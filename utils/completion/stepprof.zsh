#compdef stepprof
# Completion for zsh. The command itself knows what may come next.

local -a reply offers
reply=("${(@f)$(${(Q)~words[1]} help --complete -- "${(@Q)words[2,CURRENT-1]}" "${(Q)PREFIX}" 2>/dev/null)}")
if [[ $reply[1] != command* ]]; then
    compset -P 1 '--[^=]#='
fi

case $reply[1] in
words)
    offers=("${(@)${(@)reply[2,-1]//:/\\:}/$'\t'/:}")
    _describe stepprof offers
    ;;
files) _files ;;
folders) _files -/ ;;
command*)
    local first=${reply[1]#command }
    shift $first words
    ((CURRENT -= first))
    _normal
    ;;
esac
