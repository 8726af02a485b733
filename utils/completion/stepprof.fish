# Completion for fish. The command itself knows what may come next.

function __stepprof_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l typed "$(commandline --current-token --cut-at-cursor)"
    set -l program (string replace --regex '^~/' "$HOME/" -- $words[1])
    set -l reply ($program help --complete -- $words[2..] $typed 2>/dev/null)
    set -l option "$(string match --regex -- '^--[^=]+=' $typed)"
    set -l value (string replace --regex -- '^--[^=]+=' '' $typed)

    switch "$reply[1]"
        case words
            string join \n -- $option$reply[2..]
        case files
            string join \n -- $option(__fish_complete_path $value)
        case folders
            string join \n -- $option(__fish_complete_directories $value)
        case 'command *'
            set -l first (math 1 + (string replace 'command ' '' $reply[1]))
            complete --do-complete (string join ' ' -- (string escape -- $words[$first..]) $typed)
    end
end

complete --command stepprof --no-files --arguments '(__stepprof_complete)'
