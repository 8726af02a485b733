#pragma once

#include "dump/arena/channel.hpp"
#include "libprof/meters/calibration.hpp"
#include "libprof/process/actuators.hpp"
#include "libprof/process/code_names.hpp"
#include "libprof/process/delays.hpp"
#include "libprof/process/metadata.hpp"
#include "libprof/process/modules.hpp"
#include "libprof/process/threads.hpp"
#include "libprof/process/warnings.hpp"
#include "utils/base/options.hpp"

namespace stepprof::runtime {

class Session;

/// The region of --dump-after, once it has a name. Its ends never take the usual path.
[[gnu::visibility("hidden")]] extern constinit std::atomic<NameId> trigger_region;

/// Where a process has come from.
struct Origin {
    Nanoseconds began = 0; ///< On CLOCK_MONOTONIC.
    /// The process that was launched, and when. Its forks make one run with it.
    pid_t founder = 0;
    Nanoseconds founded_unix = 0;
    bool forked = false;
    const Session* parent = nullptr; ///< If it was forked from a process that had recorded.
    std::optional<JobPlace> place;   ///< From MPI, where no launcher has told it.
};

/// Everything that a recording process has. It is made at the first event and never destroyed.
class Session {
public:
    /// Claims or joins a run and attaches to its collector. Throws an Error if that fails.
    Session(RecordingOptions options, const Origin& origin);

    [[nodiscard]] const RecordingOptions& options() const noexcept { return options_; }
    [[nodiscard]] const JobPlace& place() const noexcept { return place_; }
    [[nodiscard]] const arena::Clock& clock() const noexcept { return clock_; }
    [[nodiscard]] const arena::CollectorSettings& collector() const noexcept { return collector_; }
    [[nodiscard]] bool budgets_macros() const noexcept { return options_.budget > 0; }
    [[nodiscard]] bool keeps_rank() const { return options_.filter.keeps_rank(place_.rank); }
    /// Whether events keep to the general path, which alone serves delays. It holds for all ranks
    /// alike, so that the cost of that path delays none against the others.
    [[nodiscard]] bool has_delays() const noexcept { return !options_.delays.empty(); }
    [[nodiscard]] const Delays& delays() const noexcept { return delays_; }
    [[nodiscard]] arena::View view() const noexcept { return heap_.view(); }
    Modules& modules() noexcept { return modules_; }
    Names& names() noexcept { return names_; }
    CodeNames& code_names() noexcept { return code_names_; }
    Metadata& metadata() noexcept { return metadata_; }
    Warnings& warnings() noexcept { return warnings_; }
    Threads& threads() noexcept { return threads_; }
    Dumper& dumper() noexcept { return dumper_; }
    Actuators& actuators() noexcept { return actuators_; }
    [[nodiscard]] const Actuators& actuators() const noexcept { return actuators_; }

    /// As Names::intern(), with the filter's verdict, and a warning when a limit is reached.
    NameId intern(EntryKind kind, std::string_view text, Declaration declared = {});

    NameId name_function(std::uintptr_t address);

    /// For the call that returns to `address`.
    NameId name_call_site(std::uintptr_t address);

    /// Ends the interval, and returns a STEPPROF_* code. `caller` is null if the thread has not
    /// recorded.
    int dump(NameId phase, std::int64_t step, Thread* caller);

    /// For each end of `trigger_region`.
    void count_trigger(Thread* caller);

    /// For the exit, when it has interrupted nothing.
    void take_stock();

    void set_clock_offset(Nanoseconds ahead, Nanoseconds error);

    /// In a forked child, for the parent's session. Safe between fork() and exec().
    void let_go() noexcept {
        channel_.close();
        dumper_.let_go();
        heap_.file().close();
    }

private:
    [[nodiscard]] Recorder::Settings recorder_settings(Nanoseconds began) const;
    arena::Identity describe_process(const Origin& origin);
    void await_sampling();
    void check_room(NameId name);

    RecordingOptions options_;
    JobPlace place_;
    ClockCalibration calibration_;
    arena::Heap heap_;
    std::optional<std::string> claim_failure_;
    arena::CollectorSettings collector_;
    arena::Channel channel_;
    Names names_;
    Modules modules_{names_};
    Warnings warnings_;
    Counters counters_;
    bool fenced_;
    arena::Clock clock_;
    BudgetTerms budget_;
    Recorder::Settings settings_;
    Threads threads_;
    Dumper dumper_;
    Actuators actuators_{heap_, names_, warnings_};
    Delays delays_{{}, 0, names_};
    std::atomic<std::int64_t> trigger_ends_{0};
    CodeNames code_names_{heap_, names_, dumper_};
    Metadata metadata_{heap_, names_, warnings_};
};

/// What a name that may be null is called.
inline std::string_view text_of(const char* name) noexcept {
    return name != nullptr ? name : "(null)";
}

} // namespace stepprof::runtime
