// The `stepprof` command: parses the arguments with CLI11 and runs a subcommand.

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/console.hpp"

#include <CLI/CLI.hpp>

#include <algorithm>

namespace stepprof::cli {
namespace {

class ParsedArguments final : public Arguments {
public:
    explicit ParsedArguments(CLI::App& app) : app_{app} {}

    void option(const std::string& names, const std::string& value_name, const std::string& help,
                Setter setter, bool repeatable) override {
        const std::string long_name = split(names, ',').back();
        const auto store = [setter = std::move(setter), long_name](const CLI::results_t& values) {
            try {
                std::for_each(values.begin(), values.end(), setter);
            } catch (const Error& error) {
                throw Error{long_name + ": " + error.what()};
            }
            return true;
        };
        app_.add_option(names, store, help)
            ->type_name(value_name)
            ->multi_option_policy(repeatable ? CLI::MultiOptionPolicy::TakeAll
                                             : CLI::MultiOptionPolicy::TakeLast);
    }

    void flag(const std::string& names, const std::string& help, bool& target) override {
        app_.add_flag(names, target, help);
    }

    void operands(const std::string& name, const std::string& help,
                  std::vector<std::string>& target, int most) override {
        // The number is checked afterwards, or the value of a misspelt option would be blamed.
        app_.add_option(name, target, help)->required()->type_name("");
        operands_ = &target;
        most_operands_ = static_cast<std::size_t>(most);
    }

    void trailing_command(std::vector<std::string>& target) override {
        command_ = &target;
        app_.prefix_command();
    }

    /// Throws CLI11's exceptions, and an Error for a bad value.
    void parse(std::vector<std::string> words) {
        if (command_ != nullptr) {
            const auto separator = std::find(words.begin(), words.end(), "--");
            command_->assign(separator, words.end());
            words.erase(separator, words.end());
        }
        std::reverse(words.begin(), words.end());
        app_.parse(words);
        if (most_operands_ > 0 && operands_->size() > most_operands_) {
            throw CLI::ExtrasError{{operands_->at(most_operands_)}};
        }
        if (command_ == nullptr) {
            return;
        }
        const std::vector<std::string> rest = app_.remaining();
        if (rest.empty() && !command_->empty()) {
            command_->erase(command_->begin());
        } else if (!rest.empty() && rest.front().starts_with('-')) {
            throw CLI::ExtrasError{{rest.front()}};
        }
        command_->insert(command_->begin(), rest.begin(), rest.end());
    }

private:
    CLI::App& app_;
    std::vector<std::string>* command_ = nullptr;
    const std::vector<std::string>* operands_ = nullptr;
    std::size_t most_operands_ = 0;
};

std::string overview() {
    std::string text = "stepprof: a profiler for parallel simulations\n\n"
                       "Usage: stepprof COMMAND [OPTIONS]\n\nCommands:\n";
    for (const CommandRow& row : commands()) {
        text.append("  ").append(row.name).append(12 - row.name.size(), ' ');
        text.append(row.summary).append("\n");
    }
    return text + "\n`stepprof COMMAND --help` gives a command's options, with examples.\n";
}

int run_command(const std::string& name, const CommandRow& row, std::vector<std::string> words) {
    CLI::App app{std::string{row.summary}, name};
    app.footer("Examples:\n  " + joined(split(row.examples, '\n'), "\n  "));
    const std::unique_ptr<Command> command = row.make();
    ParsedArguments arguments{app};
    command->declare(arguments);
    try {
        arguments.parse(std::move(words));
    } catch (const CLI::CallForHelp&) {
        print(app.help());
        return kSuccess;
    } catch (const CLI::ParseError& error) {
        throw Error{std::string{error.what()} + "; see " + name + " --help"};
    }
    return command->run();
}

/// Runs the one of `rows` that the first word names. `caller` is the words before it.
int run_named(const std::string& caller, std::span<const CommandRow> rows,
              const std::vector<std::string>& words) {
    if (words.empty()) {
        throw Error{"a command is needed; see " + caller + " --help"};
    }
    const std::vector<std::string> rest{words.begin() + 1, words.end()};
    const bool wants_help = words.front() == "--help" || words.front() == "-h";
    std::vector<std::string> names;
    for (const CommandRow& row : rows) {
        const std::string name = caller + " " + names.emplace_back(row.name);
        if (wants_help) {
            print(names.size() > 1 ? "\n" : "");
            run_command(name, row, {"--help"});
        } else if (row.name == words.front()) {
            return row.actions != nullptr ? run_named(name, row.actions(), rest)
                                          : run_command(name, row, rest);
        }
    }
    if (wants_help) {
        return kSuccess;
    }
    const auto nearest = nearest_word(words.front(), names);
    throw Error{quote(words.front()) + " is not a command; " +
                (nearest ? "did you mean " + *nearest + "?" : "see " + caller + " --help")};
}

int dispatch(const std::vector<std::string>& words) {
    const std::string name = words.empty() ? "" : words.front();
    if (name == "help" && words.size() > 1) {
        return dispatch({words[1], "--help"});
    }
    if (name == "--help" || name == "-h" || name == "help" || name == "--version") {
        print(name == "--version" ? "stepprof " STEPPROF_VERSION "\n" : overview());
        return kSuccess;
    }
    return run_named("stepprof", commands(), words);
}

} // namespace
} // namespace stepprof::cli

int main(int count, char** values) {
    try {
        return stepprof::cli::dispatch({values + 1, values + count});
    } catch (const std::exception& error) {
        stepprof::cli::tell(error.what());
        return stepprof::cli::kBadUsageOrInput;
    }
}
