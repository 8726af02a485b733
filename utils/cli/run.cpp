#include "analysis/run/listing.hpp"
#include "utils/base/error.hpp"
#include "utils/base/options.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/collector_hold.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/environment.hpp"
#include "utils/cli/experiment.hpp"
#include "utils/cli/mpi_launch.hpp"
#include "utils/cli/runtime_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <map>

#include <unistd.h>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

/// Ranks on other nodes have collectors of their own, and so has a process whose collector has
/// died. Such a one may still be publishing when the command returns. It is waited for while it
/// adds files, and at most `patience` otherwise.
analysis::Listing wait_for_other_collectors(const fs::path& directory, Nanoseconds patience) {
    std::ptrdiff_t files = 0;
    for (Nanoseconds deadline = monotonic_now() + patience;; nap(20 * kMillisecond)) {
        std::error_code gone;
        auto listing = fs::is_directory(directory, gone)
                           ? analysis::list_directory(directory)
                           : analysis::Listing{.directory = directory};
        const auto intervals =
            std::count_if(listing.files.begin(), listing.files.end(), [](const auto& file) {
                return file.name.series == model::Series::Interval;
            });
        if (std::exchange(files, intervals) != intervals) {
            deadline = monotonic_now() + patience;
        }
        if (!listing.running || patience == 0 || monotonic_now() > deadline) {
            return listing;
        }
    }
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
            const std::string names = fmt::format("{}--{}", letter, option.name);
            const std::string help = fmt::format("{} [{}]", option.help, option.variable());
            if (option.value_name.empty()) {
                arguments.flag(names, help, flags_[option.variable()]);
            } else {
                arguments.option(
                    names, std::string{option.value_name}, help,
                    [this, &option](const auto& value) { set(option, value); }, option.list);
            }
        }
        arguments.option("--repeat", "N", "Launch N times; into DIR/run-001 and so on",
                         [this](const auto& word) { repeats_ = parse_count(word); });
        arguments.trailing_command(command_);
    }

    int run() override {
        if (command_.empty()) {
            throw Error{"run needs a command, as in: stepprof run -- ./solver"};
        }
        // A shell inside a batch job can have a rank's variables too.
        place_ = is_launcher(command_.front()) ? std::nullopt : job_place();
        if (repeats_ && place_ && place_->ranks > 1) {
            throw Error{"--repeat: the ranks of a job start only once; use stepprof run --repeat N "
                        "-- mpirun ..."};
        }
        RecordingOptions options = export_options();
        require_program(command_.front());
        Supervisor supervisor;
        if (!options.enabled) {
            return repeats_
                       ? repeat([&](int /*run*/) { return supervisor.run(command_); }, supervisor)
                       : supervisor.run(command_);
        }
        preload_libraries(options);
        const Claim run = claim(options, options.output);
        if (repeats_) {
            return repeat(
                [&](int number) {
                    return record(options, claim(options, run.run.path / repeat_name(number)),
                                  supervisor);
                },
                supervisor);
        }
        const int status = record(options, run, supervisor);
        // A launcher tells a rank's death from its exit, and has to see what it would without us.
        if (place_) {
            supervisor.die_as_command_did();
        }
        return status;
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
        for (const auto& [name, given] : flags_) {
            if (given) {
                set_variable(name, "1");
            }
        }
        std::vector<std::string> problems;
        RecordingOptions options = read_recording_options(environ, problems);
        if (!problems.empty()) {
            throw Error{problems.front()};
        }
        // The command may change its directory before it reads the file.
        const std::string select = variable_of_option("select");
        if (const auto file = variable(select)) {
            set_variable(select, fs::absolute(*file));
        }
        return options;
    }

    void preload_libraries(RecordingOptions& options) {
        if (!options.mpi && runtime_flags(options).empty()) {
            return;
        }
        binaries_ = binaries_in(command_);
        if (options.mpi) {
            require_wrappers_for(*binaries_);
        }
        for (const std::string& notice : preload_runtimes(options, *binaries_)) {
            if (is_first()) {
                tell(notice);
            }
        }
        if (options.mpi) {
            preload_wrappers(*binaries_);
        }
    }

    /// Whether this is the one to speak, where a launcher has started a `stepprof run` for each
    /// rank.
    [[nodiscard]] bool is_first() const { return !place_ || place_->rank == 0; }

    /// An empty `directory` stands for the default one.
    [[nodiscard]] Claim claim(const RecordingOptions& options, const fs::path& directory) const {
        const std::optional<RunKey> job = place_ && place_->ranks > 1 ? job_key() : std::nullopt;
        const RunKey key =
            options.run_id.empty() ? job.value_or(RunKey{unique_name()}) : RunKey{options.run_id};
        Claim claimed = claim_or_postpone(directory, program(), key, unix_now());
        if (claimed.notice) {
            tell(*claimed.notice);
        }
        return claimed;
    }

    /// What is profiled, rather than the launcher that starts it.
    [[nodiscard]] std::string program() const {
        const auto word = std::find_if(command_.begin() + 1, command_.end(), find_program);
        return is_launcher(command_.front()) && word != command_.end() ? *word : command_.front();
    }

    int repeat(const std::function<int(int number)>& once, Supervisor& supervisor) const {
        for (int number = 1; number <= repeats_; ++number) {
            const int status = once(number);
            if (status != 0 || supervisor.was_interrupted()) {
                if (number < repeats_) {
                    tell(fmt::format("stopping after run {} of {}, which ended with status {}",
                                     number, repeats_.value_or(0), status));
                }
                return status;
            }
        }
        return kSuccess;
    }

    int record(const RecordingOptions& options, const Claim& claimed,
               Supervisor& supervisor) const {
        const RunDirectory& run = claimed.run;
        set_variable("STEPPROF_OUTPUT", run.path);
        set_variable("STEPPROF_RUN_ID", run.key);
        if (claimed.failure) {
            return supervisor.run(command_); // Its processes say so, and keep trying.
        }
        CollectorHold collector{{run, options.every, options.node_name(), options.poll}};
        std::optional<OpenMpiExports> exports;
        if (is_launcher(command_.front())) {
            exports.emplace(command_, run.path);
        }

        const int status = supervisor.run(command_);

        const auto answer = collector.finish();
        if (answer && answer != arena::kAllPublished && answer != arena::kNothingRecorded) {
            tell(*answer + "; the run is incomplete");
        } else if (is_first()) {
            const bool shared = place_ || !options.run_id.empty();
            sum_up(wait_for_other_collectors(find_again(run).path, shared ? 0 : 5 * kSecond),
                   answer, status, options);
        }
        return status;
    }

    void sum_up(const analysis::Listing& listing, const std::optional<std::string>& answer,
                int status, const RecordingOptions& options) const {
        if (!answer && (listing.lost_collector || listing.running || listing.files.empty())) {
            tell("the collector has gone or is stuck; the run is incomplete");
        } else if (answer == arena::kAllPublished || !listing.files.empty()) {
            tell("recorded; see it with: stepprof report " + as_typed(listing.directory));
        } else {
            const std::string reason = why_nothing_was_recorded(
                program(), status, binaries_ ? *binaries_ : binaries_in(command_), options);
            tell("nothing was recorded: " + reason);
            std::ofstream{listing.directory / kEmptyFileName} << reason;
        }
    }

    std::optional<JobPlace> place_; ///< Set if a launcher has started us as a rank.
    std::vector<std::string> command_;
    std::map<std::string, std::string> variables_;
    std::map<std::string, bool> flags_;           ///< By their variables.
    std::optional<std::vector<Binary>> binaries_; ///< As they were before any preload.
    std::optional<int> repeats_;
};

} // namespace

std::unique_ptr<Command> make_run() {
    return std::make_unique<Run>();
}

} // namespace stepprof::cli
