#include "utils/cli/help/help_text.hpp"

#include "analysis/render/table.hpp"
#include "utils/base/text.hpp"

namespace stepprof::cli {
namespace {

constexpr std::size_t kCommandColumn = 14;
constexpr std::size_t kOptionColumn = 28;

/// A term, and from `column` on its meaning, which begins on the next line if the term is long.
std::string help_entry(const std::string& term, const std::string& meaning, std::size_t column,
                       std::size_t width) {
    const std::string heading = "  " + term;
    const std::string text =
        render::Terminal{width}.paragraph(meaning, render::Style::Plain, column);
    return heading + (heading.size() + 2 > column ? "\n" + text : text.substr(heading.size()));
}

std::string option_entry(const OptionUsage& option, std::size_t width) {
    return help_entry((option.letter.empty() ? "" : option.letter + ", ") + option.name +
                          (option.value.empty() ? "" : " " + option.value),
                      option.help, kOptionColumn, width);
}

} // namespace

std::string help_text(const Usage& usage, std::size_t width) {
    std::string text = usage.summary + "\n\nUsage: " + usage.name + " " + usage.synopsis() + "\n";
    if (!usage.operands.empty()) {
        text += "\n" + help_entry(usage.operands, usage.operands_help, kOptionColumn, width);
    }
    text += usage.actions.empty() ? "" : "\nCommands:\n";
    for (const Usage& action : usage.actions) {
        text += help_entry(action.last_word(), action.summary, kCommandColumn, width);
    }
    text += "\nOptions:\n";
    for (const OptionUsage& option : usage.options) {
        text += option_entry(option, width);
    }
    text += "\nExamples:\n  " + joined(usage.examples, "\n  ") + "\n";
    if (!usage.actions.empty()) {
        text += "\n`" + usage.name + " COMMAND --help` gives a command's options, with examples.\n";
    }
    return text;
}

} // namespace stepprof::cli
