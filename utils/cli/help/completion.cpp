#include "utils/cli/help/completion.hpp"

#include "utils/base/parse.hpp"

#include <algorithm>

namespace stepprof::cli {
namespace {

const OptionUsage* option_named(const Usage& usage, const std::string& word) {
    const auto option =
        std::find_if(usage.options.begin(), usage.options.end(), [&](const OptionUsage& known) {
            return word == known.name || (!word.empty() && word == known.letter);
        });
    return option != usage.options.end() ? &*option : nullptr;
}

std::string offer(const std::string& typed, const std::string& word, const std::string& meaning) {
    return word.starts_with(typed) ? word + (meaning.empty() ? "" : "\t") + meaning + "\n" : "";
}

std::string complete_value(const std::string& value, const std::string& typed) {
    for (const Placeholder& placeholder : placeholders_in(value)) {
        if (placeholder.names != Placeholder::Names::Nothing) {
            return placeholder.names == Placeholder::Names::File ? "files\n" : "folders\n";
        }
    }
    const bool is_list = value.find(',') != std::string::npos;
    const std::string earlier = is_list ? typed.substr(0, typed.rfind(',') + 1) : "";
    const std::vector<std::string> chosen = split(earlier, ',');
    std::string text = "words\n";
    for (const std::string& choice : choices_in(value)) {
        if (std::find(chosen.begin(), chosen.end(), choice) == chosen.end()) {
            text += offer(typed, earlier + choice, "");
        }
    }
    return text;
}

std::string complete_option(const Usage& usage, const std::string& typed) {
    if (const std::size_t sign = typed.find('='); sign != std::string::npos) {
        const OptionUsage* option = option_named(usage, typed.substr(0, sign));
        return complete_value(option != nullptr ? option->value : "", typed.substr(sign + 1));
    }
    std::string text = "words\n";
    for (const OptionUsage& option : usage.options) {
        text += offer(typed, option.name, option.help);
    }
    return text;
}

std::string complete_operand(const Usage& usage, std::size_t position, const std::string& typed) {
    std::vector<std::string> names = split(usage.operands, ' ');
    std::erase(names, "");
    if (position < names.size() || usage.last_operand_repeats) {
        return complete_value(names[std::min(position, names.size() - 1)], typed);
    }
    return complete_option(usage, typed);
}

/// `first` is the position of the first word after the command's name.
std::string complete_arguments(const Usage& usage, const std::vector<std::string>& words,
                               std::size_t first) {
    const std::size_t last = words.size() - 1;
    const bool only_command = !usage.trailing.empty() && usage.operands.empty();
    const auto command_at = [](std::size_t position) {
        return "command " + std::to_string(position + 1) + "\n";
    };
    std::size_t operands = 0;
    for (std::size_t at = first; at < last; ++at) {
        const OptionUsage* option = option_named(usage, words[at]);
        if (words[at] == "--") {
            return command_at(at + 1);
        }
        if (option != nullptr && !option->value.empty()) {
            if (++at == last) {
                return complete_value(option->value, words[last]);
            }
        } else if (!words[at].starts_with('-')) {
            if (only_command) {
                return command_at(at);
            }
            ++operands;
        }
    }
    if (words[last].starts_with('-')) {
        return complete_option(usage, words[last]);
    }
    return only_command ? command_at(last) : complete_operand(usage, operands, words[last]);
}

std::string complete_from(const Usage& usage, const std::vector<std::string>& words,
                          std::size_t first) {
    if (usage.actions.empty()) {
        return complete_arguments(usage, words, first);
    }
    const bool is_last = first + 1 == words.size();
    if (is_last && words[first].starts_with('-')) {
        return complete_option(usage, words[first]);
    }
    // What follows `help` and `help --check` is our own command line again.
    if (!is_last && words[first] == "help") {
        const bool checks = first + 2 < words.size() && words[first + 1] == "--check";
        if (checks || !words[first + 1].starts_with('-')) {
            return complete_from(usage, words, first + (checks ? 2 : 1));
        }
    }
    std::string text = "words\n";
    for (const Usage& action : usage.actions) {
        if (is_last) {
            text += offer(words[first], action.last_word(), action.summary);
        } else if (action.last_word() == words[first]) {
            return complete_from(action, words, first + 1);
        }
    }
    return text;
}

} // namespace

std::string completion_of(const Usage& usage, const std::vector<std::string>& words) {
    return complete_from(usage, words.empty() ? std::vector<std::string>{""} : words, 0);
}

} // namespace stepprof::cli
