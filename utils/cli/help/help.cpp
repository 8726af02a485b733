#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/help/completion.hpp"
#include "utils/cli/help/manual.hpp"
#include "utils/cli/parser.hpp"

namespace stepprof::cli {
namespace {

void write_manual(const std::filesystem::path& folder) {
    std::error_code failure;
    if (create_directories(folder, failure); failure) {
        throw Error{"cannot make " + folder.string() + ": " + failure.message()};
    }
    const Usage usage = usage_of("stepprof", program());
    for (const Usage* command : usage.family()) {
        replace_file(folder / (manual_name(*command) + ".1"),
                     manual_page(*command, STEPPROF_VERSION));
    }
}

class Help final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.flag("--check", "Say what is wrong with the command's arguments, and run nothing",
                       check_);
        arguments.flag("--complete", "List what may stand for the command's last word, for a shell",
                       complete_);
        arguments.option("--manual", "DIR", "Write the manual pages into this directory",
                         [this](const auto& word) { manual_ = word; });
        arguments.trailing_command(words_, "[COMMAND [ARGS...]]");
    }

    int run() override {
        if ((check_ && complete_) || (manual_ && (check_ || complete_ || !words_.empty()))) {
            throw Error{
                "give one of --check, --complete and --manual, and no command with the last"};
        }
        if (manual_) {
            write_manual(*manual_);
        } else if (complete_) {
            print(completion_of(usage_of("stepprof", program()), words_));
        } else if (check_) {
            parse_command_line(words_);
        } else {
            return help_on(words_)->run();
        }
        return kSuccess;
    }

private:
    std::vector<std::string> words_;
    bool check_ = false;
    bool complete_ = false;
    std::optional<std::filesystem::path> manual_;
};

} // namespace

std::unique_ptr<Command> make_help() {
    return std::make_unique<Help>();
}

} // namespace stepprof::cli
