#pragma once

#include "dump/arena/channel.hpp"
#include "libprof/meters/calibration.hpp"
#include "libprof/process/dumper.hpp"
#include "libprof/process/threads.hpp"
#include "libprof/process/warnings.hpp"
#include "utils/base/options.hpp"

namespace stepprof::runtime {

/// Everything that a recording process has. It is made at the first event and never destroyed.
class Session {
public:
    /// Claims or joins a run and attaches to its collector. Throws an Error if that fails.
    /// `began` is when the process did, on CLOCK_MONOTONIC. A forked child names its `parent`.
    Session(RecordingOptions options, Nanoseconds began, const Session* parent);

    [[nodiscard]] const RecordingOptions& options() const noexcept { return options_; }
    [[nodiscard]] const arena::Clock& clock() const noexcept { return clock_; }
    Names& names() noexcept { return names_; }
    Warnings& warnings() noexcept { return warnings_; }
    Threads& threads() noexcept { return threads_; }
    Dumper& dumper() noexcept { return dumper_; }

    /// As Names::intern(), with a warning when a limit is reached.
    NameId intern(EntryKind kind, const char* name, const char* file = nullptr,
                  std::uint32_t line = 0);

    void set_metadata(std::string_view key, std::string_view value);

    /// In a forked child, for the parent's session. Safe between fork() and exec().
    void let_go() noexcept { channel_.close(); }

private:
    [[nodiscard]] Recorder::Settings recorder_settings(Nanoseconds began) const;
    void describe_process(bool forked);
    void attach();

    RecordingOptions options_;
    ClockCalibration calibration_;
    arena::Heap heap_;
    arena::CollectorSettings collector_;
    arena::Channel channel_;
    Names names_;
    Warnings warnings_;
    Counters counters_;
    bool fenced_;
    arena::Clock clock_;
    Recorder::Settings settings_;
    Threads threads_;
    Dumper dumper_;
};

/// What a name that may be null is called.
inline std::string_view text_of(const char* name) noexcept {
    return name != nullptr ? name : "(null)";
}

} // namespace stepprof::runtime
