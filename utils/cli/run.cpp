#include "utils/base/error.hpp"
#include "utils/base/host.hpp"
#include "utils/base/options.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/collector_hold.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <map>

#include <unistd.h>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

void set_variable(const std::string& name, const std::string& value) {
    setenv(name.c_str(), value.c_str(), 1); // NOLINT(concurrency-mt-unsafe): there is one thread
}

std::string as_typed(const fs::path& path) {
    std::error_code ignored;
    const fs::path relative = fs::relative(path, ignored);
    const bool below = !relative.empty() && *relative.begin() != "..";
    return shell_command({below ? relative : path});
}

class Run final : public Command {
public:
    void declare(Arguments& arguments) override {
        for (const RecordingOption& option : recording_options()) {
            const std::string letter = option.letter != 0 ? fmt::format("-{},", option.letter) : "";
            arguments.option(
                fmt::format("{}--{}", letter, option.name), std::string{option.value_name},
                fmt::format("{} [{}]", option.help, option.variable()),
                [this, &option](const auto& value) { set(option, value); }, option.list);
        }
        arguments.option("--repeat", "N", "Run N times, into DIR/run-001 and so on",
                         [this](const auto& word) { repeats_ = parse_count(word); });
        arguments.trailing_command(command_);
    }

    int run() override {
        if (command_.empty()) {
            throw Error{"run needs a command, as in: stepprof run -- ./solver"};
        }
        const RecordingOptions options = export_options();
        require_program(command_.front());
        Supervisor supervisor;
        const fs::path directory = options.output.empty()
                                       ? default_run_name(command_.front(), unix_now())
                                       : options.output;
        if (repeats_) {
            return repeat(options, directory, supervisor);
        }
        return options.enabled ? record(options, directory, supervisor) : supervisor.run(command_);
    }

private:
    void set(const RecordingOption& option, const std::string& value) {
        std::string& text = variables_[option.variable()];
        text = option.list && !text.empty() ? text + "," + value : value;
        RecordingOptions trial;
        option.apply(trial, text);
    }

    /// The program reads its options from the environment, so the flags go there.
    [[nodiscard]] RecordingOptions export_options() const {
        for (const auto& [name, value] : variables_) {
            set_variable(name, value);
        }
        std::vector<std::string> problems;
        RecordingOptions options = read_recording_options(environ, problems);
        if (!problems.empty()) {
            throw Error{problems.front()};
        }
        return options;
    }

    static RunDirectory claim(const RecordingOptions& options, const fs::path& directory) {
        const Claim claimed = claim_run_directory(
            directory, {options.run_id.empty() ? unique_name() : options.run_id}, unix_now());
        if (claimed.notice) {
            tell(*claimed.notice);
        }
        return claimed.run;
    }

    int repeat(const RecordingOptions& options, const fs::path& directory,
               Supervisor& supervisor) const {
        const fs::path set = options.enabled ? claim(options, directory).path : directory;
        for (int repeat = 1; repeat <= repeats_; ++repeat) {
            const int status =
                options.enabled
                    ? record(options, set / fmt::format("run-{:03}", repeat), supervisor)
                    : supervisor.run(command_);
            if (status != 0 || supervisor.was_interrupted()) {
                if (repeat < repeats_) {
                    tell(fmt::format("stopping after run {} of {}, which ended with status {}",
                                     repeat, *repeats_, status));
                }
                return status;
            }
        }
        return kSuccess;
    }

    int record(const RecordingOptions& options, const fs::path& directory,
               Supervisor& supervisor) const {
        const RunDirectory run = claim(options, directory);
        set_variable("STEPPROF_OUTPUT", run.path);
        set_variable("STEPPROF_RUN_ID", run.key);
        CollectorHold collector{
            {run, options.every, options.node.empty() ? host_name() : options.node}};

        const int status = supervisor.run(command_);

        const auto answer = collector.finish();
        if (answer == arena::kAllPublished ||
            (answer == arena::kNothingRecorded && was_published_elsewhere(run))) {
            tell("recorded; see it with: stepprof report " + as_typed(run.path));
        } else if (answer == arena::kNothingRecorded) {
            tell("nothing was recorded: " + quote(command_.front()) +
                 " made no stepprof call; is it linked with libstepprof, and built without "
                 "-DSTEPPROF_DISABLE?");
        } else {
            tell(answer.value_or("the collector has gone or is stuck") + "; the run is incomplete");
        }
        return status;
    }

    /// The command may have started its processes on other nodes.
    static bool was_published_elsewhere(const RunDirectory& run) {
        std::error_code ignored;
        return std::any_of(fs::directory_iterator{run.path, ignored}, fs::directory_iterator{},
                           [](const auto& entry) { return entry.path().extension() == ".h5"; });
    }

    std::vector<std::string> command_;
    std::map<std::string, std::string> variables_;
    std::optional<int> repeats_;
};

} // namespace

std::unique_ptr<Command> make_run() {
    return std::make_unique<Run>();
}

} // namespace stepprof::cli
