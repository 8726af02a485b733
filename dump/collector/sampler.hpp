#pragma once

// Finds hot functions from outside, so the application gets no signal and runs no code for it.

#include "dump/collector/perf_rings.hpp"
#include "dump/collector/slice.hpp"
#include "utils/base/filter.hpp"

#include <deque>
#include <unordered_map>

namespace stepprof::collector {

/// The samples of one process.
class SampledProcess {
public:
    SampledProcess(std::int32_t pid, Nanoseconds period, Dictionary& dictionary);

    void add(const PerfRecord& record);

    /// Hands over the samples up to a time on CLOCK_MONOTONIC, of the functions that `filter`
    /// keeps.
    std::vector<model::Hits> take(Nanoseconds until, const Filter& filter);

    std::vector<PerfRings::Event> events;

private:
    struct Stretch {
        std::uint64_t size = 0;
        std::uint64_t position = 0;
        std::string file;
        std::filesystem::file_time_type written = {}; ///< The file, as of when it was mapped.
    };

    struct Hit {
        Nanoseconds time;
        model::PathId function;
    };

    void map(std::uint64_t address, Stretch stretch);
    model::PathId function_at(std::uint64_t address);

    std::int32_t pid_;
    Nanoseconds period_;
    Dictionary& dictionary_;
    std::map<std::uint64_t, Stretch> code_;                      ///< By address.
    std::unordered_map<std::uint64_t, model::PathId> functions_; ///< Likewise.
    std::deque<Hit> hits_;
};

/// Samples the processes of a node that ask for it.
class Sampler {
public:
    explicit Sampler(Dictionary& dictionary) : dictionary_{dictionary} {}

    /// Samples for as long as the result is kept. Throws a std::system_error if the kernel refuses.
    std::shared_ptr<SampledProcess> start(std::int32_t pid, std::int64_t rate);

    /// Passes what the kernel has on to the processes.
    void drain();

    /// drain(), if that is due. Returns how long it is until the next, or `longest` if that is
    /// less.
    Nanoseconds keep_up(Nanoseconds longest);

    [[nodiscard]] bool has_lost_samples() const { return rings_ && rings_->lost() > 0; }

private:
    Dictionary& dictionary_;
    std::optional<PerfRings> rings_;
    std::unordered_map<std::uint64_t, std::weak_ptr<SampledProcess>> by_event_;
    Nanoseconds pause_ = kSecond;
    Nanoseconds drained_at_ = 0;
};

} // namespace stepprof::collector
