#include "utils/cli/help/manual.hpp"

#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <map>

namespace stepprof::cli {
namespace {

/// What only the page of `stepprof` itself has, since it holds for every command.
constexpr std::string_view kProgramSections = R"(.SH EXIT STATUS
.TP
.B 0
All is well.
.TP
.B 1
The command has found what it checks for, such as a slowdown or a violated contract.
.TP
.B 2
The usage or the input is bad.
.TP
.B 3
The result is inconclusive.
.PP
.B run
and
.B cc
exit as the command that they were given did.
Results go to standard output, and messages to standard error.
.SH ENVIRONMENT
.TP
.B STEPPROF_*
Each recording option of
.BR stepprof\-run (1)
is also a variable, which a linked program obeys with no launcher.
.TP
.B COLUMNS
The width of tables and of help.
.TP
.B NO_COLOR
Turns colour off.
)";

/// Text that roff prints as it is, so that it can be copied into a shell.
std::string roff(std::string_view text) {
    static const std::map<char, std::string_view> escapes{
        {'\\', "\\e"},  {'-', "\\-"},   {'\'', "\\(aq"}, {'"', "\\(dq"},
        {'`', "\\(ga"}, {'^', "\\(ha"}, {'~', "\\(ti"}};
    std::string result = text.starts_with('.') ? "\\&" : "";
    for (const char letter : text) {
        const auto escape = escapes.find(letter);
        result += escape != escapes.end() ? escape->second : std::string_view{&letter, 1};
    }
    return result;
}

std::string roff_bold(std::string_view text) {
    return "\\fB" + roff(text) + "\\fR";
}

/// A long row of choices may be broken after any of them.
std::string roff_value(std::string_view text) {
    std::string result = "\\fI";
    for (const char letter : roff(text)) {
        result += letter;
        result += letter == '|' || letter == ',' ? "\\:" : "";
    }
    return result + "\\fR";
}

std::string roff_entry(const std::string& term, std::string_view meaning) {
    return ".TP\n" + term + "\n" + roff(meaning) + "\n";
}

std::string roff_section(const std::string& title, const std::string& body) {
    return body.empty() ? "" : ".SH " + title + "\n" + body;
}

std::string manual_commands(const Usage& usage) {
    std::string text;
    for (const Usage& action : usage.actions) {
        text += roff_entry(roff_bold(manual_name(action)) + "(1)", action.summary);
    }
    return text;
}

std::string manual_options(const Usage& usage) {
    std::string text;
    for (const OptionUsage& option : usage.options) {
        text += roff_entry((option.letter.empty() ? "" : roff_bold(option.letter) + ", ") +
                               roff_bold(option.name) +
                               (option.value.empty() ? "" : " " + roff_value(option.value)),
                           option.help);
    }
    return text;
}

std::string manual_values(const Usage& usage) {
    std::string values = usage.operands;
    for (const OptionUsage& option : usage.options) {
        values += " " + option.value;
    }
    std::string text;
    for (const Placeholder& placeholder : placeholders_in(values)) {
        if (!placeholder.meaning.empty()) {
            text += roff_entry(roff_value(placeholder.word), placeholder.meaning);
        }
    }
    return text;
}

/// They are filled like other text, since some are wider than a terminal.
std::string manual_examples(const Usage& usage) {
    std::string text;
    for (const std::string& example : usage.examples) {
        text += ".PP\n" + roff_bold(example) + "\n";
    }
    return text;
}

} // namespace

std::string manual_name(const Usage& usage) {
    std::string name = usage.name;
    std::replace(name.begin(), name.end(), ' ', '-');
    return name;
}

std::string manual_page(const Usage& usage, std::string_view version) {
    const bool is_program = usage.name == usage.last_word();
    std::string title = manual_name(usage);
    std::transform(title.begin(), title.end(), title.begin(),
                   [](unsigned char letter) { return static_cast<char>(std::toupper(letter)); });
    // There is no date, so that two builds give the same bytes. Options are not hyphenated.
    std::string page = fmt::format(
        ".TH {} 1 \"\" \"stepprof {}\" \"stepprof manual\"\n.nh\n.ad l\n", roff(title), version);
    page += roff_section("NAME", roff(manual_name(usage) + " - " + usage.summary) + "\n");
    page +=
        roff_section("SYNOPSIS", roff_bold(usage.name) + " " + roff_value(usage.synopsis()) + "\n");
    page += roff_section("COMMANDS", manual_commands(usage));
    if (!usage.operands.empty()) {
        page +=
            roff_section("OPERANDS", roff_entry(roff_value(usage.operands), usage.operands_help));
    }
    page += roff_section("OPTIONS", manual_options(usage));
    if (is_program) {
        page += kProgramSections;
    }
    page += roff_section("VALUES", manual_values(usage));
    page += roff_section("EXAMPLES", manual_examples(usage));
    return page +
           roff_section("SEE ALSO",
                        (is_program ? "" : roff_bold("stepprof") + "(1)\n.PP\n") +
                            "The full manual is in\n.I share/doc/stepprof\nof the installation.\n"
                            "There,\n.I docs/commands.md\nexplains each command's output.\n");
}

} // namespace stepprof::cli
