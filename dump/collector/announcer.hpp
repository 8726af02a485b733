#pragma once

#include "utils/base/file.hpp"
#include "utils/base/job.hpp"
#include "utils/base/time.hpp"

#include <limits>
#include <list>
#include <set>
#include <string>

namespace stepprof::collector {

/// Prints a warning once for all the ranks of a node, with their number. It writes to the standard
/// error of the first, and holds that only briefly, since a launcher waits until it is closed.
class Announcer {
public:
    /// How long a warning waits for the next rank to give it too.
    static constexpr Nanoseconds kGrace = 2 * kSecond;
    static constexpr Nanoseconds kNever = std::numeric_limits<Nanoseconds>::max();

    explicit Announcer(std::string node) : node_{std::move(node)} {}

    void add(Rank rank, const std::string& text, const Descriptor& stream, Nanoseconds now);

    /// Prints those whose time is up or that `ranks` have given. Returns when the next will be due.
    Nanoseconds announce(Nanoseconds now, std::int64_t ranks);

private:
    struct Waiting {
        std::string text;
        Descriptor stream;
        std::set<Rank> ranks;
        Nanoseconds deadline = 0;
    };

    void print(const Waiting& warning) const;

    std::string node_;
    std::set<std::string> known_;
    std::list<Waiting> waiting_;
};

} // namespace stepprof::collector
