#pragma once

// Which functions of a run are not worth their timers.

#include "analysis/query/profile.hpp"

#include <span>

namespace stepprof::analysis {

struct ProposalTerms {
    std::int64_t least_calls = 10'000;
    Nanoseconds longest_mean = kMicrosecond; ///< Inclusive, and without the cost of timers.
};

struct Proposal {
    struct Function {
        std::string name;
        std::int64_t calls = 0;
        Nanoseconds mean = 0;
        std::optional<Nanoseconds>
            cost; ///< Of recording its calls. Other tools do not tell theirs.
    };

    ProposalTerms terms;
    std::vector<Function> functions; ///< The costliest first.
    std::int64_t nameless =
        0; ///< Further ones, which a stripped file has left without a name to exclude.
    // Of the first run:
    std::int64_t calls_saved = 0;
    std::int64_t calls = 0;
    std::optional<Nanoseconds> time_saved;
    Nanoseconds time = 0; ///< Summed over threads, as it was measured.
};

/// What propose() needs of each run.
inline Query proposal_query() {
    return {.selection = {}, .by = {}, .flat = true, .compensate = true};
}

/// A function that qualifies in several runs has the figures of the first. Throws an Error if a
/// profile has no calls or no times.
Proposal propose(std::span<const Profile> profiles, const ProposalTerms& terms);

} // namespace stepprof::analysis
