#pragma once

// What an application asks of a machine, in figures that do not depend on the machine.

#include "utils/base/job.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::signature {

struct Intrinsic {
    std::string_view name;
    /// Added to both sides of a ratio, so that a step from nothing to next to nothing is small.
    double grain = 0;
};

inline constexpr auto kIntrinsics = std::to_array<Intrinsic>({{"calls", 1},
                                                              {"messages", 1},
                                                              {"bytes", 64},
                                                              {"io_bytes", 1024},
                                                              {"work", 1e-9},
                                                              {"instructions_per_flop", 0.01}});

/// Positions in kIntrinsics.
inline constexpr std::size_t kCalls = 0;
inline constexpr std::size_t kMessages = 1;
inline constexpr std::size_t kBytes = 2;
inline constexpr std::size_t kIoBytes = 3;
inline constexpr std::size_t kWork = 4;
inline constexpr std::size_t kInstructionsPerFlop = 5;

using Intrinsics = std::array<std::optional<double>, kIntrinsics.size()>;

/// The sums of one rank over some intervals. Times are in nanoseconds.
struct Signature {
    std::array<double, kInstructionsPerFlop> counts{}; ///< The intrinsics that add up.
    double instructions = 0;                           ///< These two leave out the waits.
    double flops = 0;
    double elapsed = 0; ///< Without MPI's start-up and shutdown.
    double busy = 0;    ///< Its busiest thread's time outside waits, by the chosen clock.
    /// By the positions of the reader's regions. What is beyond the end is 0.
    std::vector<double> region_calls;
    std::vector<double> region_times;

    void add(const Signature& other, double weight = 1);

    [[nodiscard]] Intrinsics intrinsics() const;
};

using RankSignatures = std::map<Rank, Signature>;

void add_ranks(RankSignatures& sums, const RankSignatures& more, double weight = 1);

/// There is at least one.
Signature mean_over_ranks(const RankSignatures& ranks);

struct Interval {
    std::int64_t index = 0;
    bool dumped = false; ///< Only then has it a phase and a step.
    std::string phase;
    std::int64_t step = 0;
    bool merged = false; ///< It holds earlier intervals too.
    bool held = false;   ///< A rank has waited in it for the decision on an actuator.
    bool timed = true;   ///< The chosen clock was read throughout.
    Rank job_ranks = 0;
    Rank left_out = 0;    ///< Ranks that were not to be recorded.
    RankSignatures ranks; ///< At least one.
};

} // namespace stepprof::signature
