#pragma once

// The kernel's side of sampling. An event that new threads inherit has to be bound to one
// processor, so each thread gets one for each. All events of a processor share a ring, since a user
// may lock only about half a megabyte per processor.

#include "dump/arena/memory.hpp"
#include "utils/base/file.hpp"
#include "utils/base/time.hpp"

#include <string>
#include <vector>

namespace stepprof::collector {

struct PerfRecord {
    enum class Kind { Sample, Mapping };

    Kind kind = Kind::Sample;
    std::uint64_t event = 0;
    std::int32_t pid = 0;
    Nanoseconds time = 0;      ///< On CLOCK_MONOTONIC.
    std::uint64_t address = 0; ///< Of the instruction, or where the mapping starts.
    // Of a mapping of code:
    std::uint64_t size = 0;
    std::uint64_t position = 0; ///< In its file.
    std::string file;
};

class PerfRings {
public:
    struct Event {
        Descriptor descriptor;
        std::uint64_t id;
    };

    /// How many samples a ring holds, with room to spare for mappings.
    static constexpr std::int64_t kSamplesPerRing = 1000;

    /// This and watch() throw a std::system_error if the kernel refuses.
    PerfRings();

    /// Samples a thread, and those that it starts, after each `period` of their time in user mode.
    /// The list is empty if the thread has gone.
    [[nodiscard]] std::vector<Event> watch(std::int32_t thread, Nanoseconds period) const;

    /// Empties the rings. The records are in the order of their times.
    std::vector<PerfRecord> drain();

    /// The records that have not fitted into a ring, so far.
    [[nodiscard]] std::uint64_t lost() const { return lost_; }

private:
    struct Ring {
        int processor;
        Descriptor owner;
        arena::Mapping memory;
    };

    void drain(const Ring& ring, std::vector<PerfRecord>& records);

    std::vector<Ring> rings_;
    std::uint64_t lost_ = 0;
};

} // namespace stepprof::collector
