#include "utils/base/error.hpp"
#include "utils/base/host.hpp"
#include "utils/base/options.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/compile/driver.hpp"
#include "utils/cli/program_file.hpp"

#include <fmt/format.h>

#include <set>

namespace stepprof::cli {
namespace {

class Cc final : public Command {
public:
    void declare(Arguments& arguments) override {
        for (const RecordingOption& option : recording_options()) {
            if (option.chooses_regions()) {
                arguments.option(
                    fmt::format("--{}", option.name), std::string{option.value_name},
                    fmt::format("{} [{}]", option.help, option.variable()),
                    [this, &option](const auto& value) {
                        option.apply(options_, value);
                        flags_.insert(option.name);
                    },
                    option.list);
            }
        }
        arguments.trailing_command(command_, "-- COMPILER ARGS...");
    }

    int run() override {
        if (command_.empty()) {
            throw Error{"cc needs a compiler, as in: stepprof cc -- gcc -c solver.c"};
        }
        apply_variables();
        require_program(command_.front());
        const compile::Runtime runtime{helper_path(STEPPROF_BIN_TO_HELPERS, "stub.c"),
                                       helper_path(STEPPROF_BIN_TO_LIB, "libstepprof.so.1")};
        Supervisor supervisor;
        const int status =
            compile::compile_with_hooks(command_, options_.filter, runtime, supervisor);
        supervisor.die_as_command_did();
        return status;
    }

private:
    /// As with `run`, a flag takes the place of its variable.
    void apply_variables() {
        for (const RecordingOption& option : recording_options()) {
            const auto value = variable(option.variable());
            if (value && option.chooses_regions() && !flags_.contains(option.name)) {
                about(option.variable(), [&] { option.apply(options_, *value); });
            }
        }
    }

    RecordingOptions options_;
    std::set<std::string_view> flags_;
    std::vector<std::string> command_;
};

} // namespace

std::unique_ptr<Command> make_cc() {
    return std::make_unique<Cc>();
}

} // namespace stepprof::cli
