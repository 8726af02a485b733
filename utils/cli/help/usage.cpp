#include "utils/cli/help/usage.hpp"

#include "utils/base/parse.hpp"

#include <algorithm>
#include <array>

namespace stepprof::cli {
namespace {

constexpr auto kPlaceholders = std::to_array<Placeholder>({
    {"RUN",
     "A run that stepprof has recorded: its directory, or the file that pack has made of it. A "
     "command that needs no steps or live job also reads a profile of TAU or Caliper.",
     Placeholder::Names::File},
    {"FILE", "", Placeholder::Names::File},
    {"PATH", "", Placeholder::Names::File},
    {"DIR", "", Placeholder::Names::Folder},
    {"N", "A whole number of at least 1."},
    {"DURATION", "A number and a unit, as in 250ms or 1.5min. A bare number is in seconds."},
    {"SIZE", "A number of bytes and a unit, as in 64MB. Both MB and MiB are 2^20."},
    {"PERCENT", "A percentage, as in 5% or 5."},
    {"LIST", "Items between commas."},
    {"A:B", "A range. Either end may be left open."},
    {"PATTERN", "A name in which * stands for any text, and ? for any byte."},
});

class UsageRecorder final : public Arguments {
public:
    explicit UsageRecorder(Usage& usage) : usage_{usage} {}

    void option(const std::string& names, const std::string& value_name, const std::string& help,
                Setter /*setter*/, bool repeatable) override {
        const std::vector<std::string> forms = split(names, ',');
        usage_.options.push_back({forms.size() > 1 ? forms.front() : "", forms.back(), value_name,
                                  help + (repeatable ? "; may be repeated" : "")});
    }

    void flag(const std::string& names, const std::string& help, bool& /*target*/) override {
        option(names, "", help, {}, false);
    }

    void operands(const std::string& name, const std::string& help,
                  std::vector<std::string>& /*target*/, int most) override {
        usage_.operands = name;
        usage_.operands_help = help;
        usage_.last_operand_repeats =
            !name.ends_with(']') && (most == 0 || most > std::ssize(split(name, ' ')));
    }

    void trailing_command(std::vector<std::string>& /*target*/, const std::string& name) override {
        usage_.trailing = name;
    }

private:
    Usage& usage_;
};

/// The alternatives and operands in a name, without an ending such as that of FILE.svg.
std::vector<std::string> parts_of_value(std::string_view value) {
    std::string text{value};
    std::replace_if(
        text.begin(), text.end(), [](char letter) { return letter == ',' || letter == ' '; }, '|');
    std::vector<std::string> parts = split(text, '|');
    for (std::string& part : parts) {
        part = part.substr(0, part.find('.'));
    }
    std::erase(parts, "");
    return parts;
}

} // namespace

std::string Usage::synopsis() const {
    if (!actions.empty()) {
        return "COMMAND [OPTIONS]";
    }
    std::string text = "[OPTIONS]";
    if (!operands.empty()) {
        text += " " + operands + (last_operand_repeats ? "..." : "");
    }
    return text + (trailing.empty() ? "" : " " + trailing);
}

std::vector<const Usage*> Usage::family() const {
    std::vector<const Usage*> members{this};
    for (const Usage& action : actions) {
        const std::vector<const Usage*> below = action.family();
        members.insert(members.end(), below.begin(), below.end());
    }
    return members;
}

Usage usage_of(const std::string& name, const CommandRow& row) {
    Usage usage{name, std::string{row.summary}, split(row.examples, '\n')};
    std::erase(usage.examples, "");
    if (row.actions != nullptr) {
        for (const CommandRow& action : row.actions()) {
            usage.actions.push_back(usage_of(name + " " + std::string{action.name}, action));
        }
    } else {
        UsageRecorder recorder{usage};
        row.make()->declare(recorder);
    }
    usage.options.push_back({"-h", "--help", "", "Show the help"});
    if (&row == &program()) {
        usage.options.push_back({"", "--version", "", "Show the version"});
    }
    return usage;
}

std::vector<Placeholder> placeholders_in(std::string_view value) {
    const std::vector<std::string> parts = parts_of_value(value);
    std::vector<Placeholder> found;
    std::copy_if(kPlaceholders.begin(), kPlaceholders.end(), std::back_inserter(found),
                 [&](const Placeholder& placeholder) {
                     return std::find(parts.begin(), parts.end(), placeholder.word) != parts.end();
                 });
    return found;
}

std::vector<std::string> choices_in(std::string_view value) {
    std::vector<std::string> parts = parts_of_value(value);
    std::erase_if(parts, [](const std::string& part) { return lower_case(part) != part; });
    return parts;
}

} // namespace stepprof::cli
