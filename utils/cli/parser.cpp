// The only file that knows CLI11.

#include "utils/cli/parser.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/help/help_text.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>
#include <map>

namespace stepprof::cli {
namespace {

class ParsedArguments final : public Arguments {
public:
    /// `name` is the command's, as in "stepprof report".
    explicit ParsedArguments(std::string name) : name_{std::move(name)} {}

    void option(const std::string& names, const std::string& value_name, const std::string& help,
                Setter setter, bool repeatable) override {
        const std::string long_name = split(names, ',').back();
        value_names_[long_name] = value_name;
        const auto store = [setter = std::move(setter), long_name](const CLI::results_t& values) {
            try {
                std::for_each(values.begin(), values.end(), setter);
            } catch (const Error& error) {
                throw Error{long_name + ": " + error.what()};
            }
            return true;
        };
        app_.add_option(names, store, help)
            ->multi_option_policy(repeatable ? CLI::MultiOptionPolicy::TakeAll
                                             : CLI::MultiOptionPolicy::TakeLast);
    }

    void flag(const std::string& names, const std::string& help, bool& target) override {
        value_names_[split(names, ',').back()] = "";
        app_.add_flag(names, target, help);
    }

    void operands(const std::string& name, const std::string& help,
                  std::vector<std::string>& target, int most) override {
        // The number is checked afterwards, or the value of a misspelt option would be blamed.
        app_.add_option("OPERAND", target, help);
        operands_name_ = name;
        operands_ = &target;
        most_operands_ = static_cast<std::size_t>(most);
    }

    void trailing_command(std::vector<std::string>& target, const std::string& /*name*/) override {
        command_ = &target;
        app_.prefix_command(operands_ == nullptr);
    }

    /// Throws CLI::CallForHelp, or an Error.
    void parse(std::vector<std::string> words) {
        if (command_ != nullptr) {
            const auto separator = std::find(words.begin(), words.end(), "--");
            command_->assign(separator, words.end());
            words.erase(separator, words.end());
        }
        std::reverse(words.begin(), words.end());
        parse_reversed(words);
        if (operands_ != nullptr && operands_->empty() && command_ == nullptr) {
            throw misuse(split(operands_name_, ' ').front() + " is required");
        }
        if (operands_ != nullptr && most_operands_ > 0 && operands_->size() > most_operands_) {
            throw unexpected(operands_->at(most_operands_));
        }
        if (command_ == nullptr) {
            return;
        }
        const std::vector<std::string> rest = app_.remaining();
        if (rest.empty() && !command_->empty()) {
            command_->erase(command_->begin());
        } else if (!rest.empty() && rest.front().starts_with('-')) {
            throw unexpected(rest.front());
        }
        command_->insert(command_->begin(), rest.begin(), rest.end());
    }

private:
    void parse_reversed(std::vector<std::string>& words) {
        try {
            app_.parse(words);
        } catch (const CLI::CallForHelp&) {
            throw;
        } catch (const CLI::ExtrasError&) {
            throw unexpected(app_.remaining().at(0));
        } catch (const CLI::ParseError& error) {
            // Its message for an option without a value begins with that option and a colon.
            const auto option = value_names_.find(split(error.what(), ':').front());
            throw misuse(option != value_names_.end() && !option->second.empty()
                             ? option->first + " needs a value: " + option->second
                             : error.what());
        }
    }

    [[nodiscard]] Error misuse(const std::string& problem) const {
        return Error{problem + "; see " + name_ + " --help"};
    }

    [[nodiscard]] Error unexpected(const std::string& word) const {
        if (!word.starts_with('-')) {
            return misuse(quote(word) + " is one operand too many");
        }
        const std::string option = word.substr(0, word.find('='));
        const std::string problem = quote(option) + " is not an option";
        const auto meant = option.starts_with("--") ? meaning_of(option) : std::nullopt;
        return meant ? Error{problem + "; did you mean " + *meant + "?"} : misuse(problem);
    }

    /// As "--format json" for "--json", or "--ranks" for "--rnaks".
    [[nodiscard]] std::optional<std::string> meaning_of(const std::string& option) const {
        std::vector<std::string> names;
        std::optional<std::string> as_choice;
        for (const auto& [name, value] : value_names_) {
            names.push_back(name);
            for (const std::string& choice : choices_in(value)) {
                if (option.substr(2) == choice) {
                    as_choice = joined({name, choice}, " ");
                }
            }
        }
        const auto nearest = nearest_word(option, names);
        return as_choice && !nearest.value_or("").starts_with(option) ? as_choice : nearest;
    }

    std::string name_;
    CLI::App app_;
    std::map<std::string, std::string> value_names_; ///< By long name; empty for a flag.
    std::vector<std::string>* command_ = nullptr;
    const std::vector<std::string>* operands_ = nullptr;
    std::string operands_name_;
    std::size_t most_operands_ = 0;
};

/// Stands in for a command when only its help or the version is asked for.
class Printing final : public Command {
public:
    explicit Printing(std::string text) : text_{std::move(text)} {}

    void declare(Arguments& /*arguments*/) override {}

    int run() override {
        print(text_);
        return kSuccess;
    }

private:
    std::string text_;
};

std::unique_ptr<Command> printing_help(const std::string& name, const CommandRow& row) {
    constexpr std::size_t widest = 100;
    return std::make_unique<Printing>(
        help_text(usage_of(name, row), std::min(terminal().width, widest)));
}

std::unique_ptr<Command> parse_arguments(const std::string& name, const CommandRow& row,
                                         const std::vector<std::string>& words) {
    std::unique_ptr<Command> command = row.make();
    ParsedArguments arguments{name};
    command->declare(arguments);
    try {
        arguments.parse(words);
    } catch (const CLI::CallForHelp&) {
        return printing_help(name, row);
    }
    return command;
}

/// `name` is the words that have led to `row`, and `words` are those after them.
std::unique_ptr<Command> parse_under(const std::string& name, const CommandRow& row,
                                     const std::vector<std::string>& words, bool only_help) {
    if (row.actions == nullptr) {
        return only_help ? printing_help(name, row) : parse_arguments(name, row, words);
    }
    if (words.empty() ? only_help : words.front() == "--help" || words.front() == "-h") {
        return printing_help(name, row);
    }
    if (words.empty()) {
        throw Error{"a command is needed; see " + name + " --help"};
    }
    std::vector<std::string> names;
    for (const CommandRow& action : row.actions()) {
        if (names.emplace_back(action.name) == words.front()) {
            return parse_under(name + " " + words.front(), action, {words.begin() + 1, words.end()},
                               only_help);
        }
    }
    const auto nearest = nearest_word(words.front(), names);
    throw Error{quote(words.front()) + " is not a command; " +
                (nearest ? "did you mean " + *nearest + "?" : "see " + name + " --help")};
}

} // namespace

std::unique_ptr<Command> parse_command_line(const std::vector<std::string>& words) {
    if (!words.empty() && words.front() == "--version") {
        return std::make_unique<Printing>("stepprof " STEPPROF_VERSION "\n");
    }
    return parse_under("stepprof", program(), words, false);
}

std::unique_ptr<Command> help_on(const std::vector<std::string>& words) {
    return parse_under("stepprof", program(), words, true);
}

} // namespace stepprof::cli
