#pragma once

// A profile as TAU holds it, whether it comes from text files or from ParaProf's packed form.

#include "dump/model/snapshot.hpp"

#include <map>
#include <optional>
#include <string_view>

namespace stepprof::foreign {

/// Metadata by which an export tells the import how to read it.
inline constexpr std::string_view kTauNamesKey = "stepprof names";
inline constexpr std::string_view kTauCallsKey = "stepprof calls";

struct TauProfile {
    /// Times are nanoseconds.
    struct Figures {
        std::int64_t exclusive = 0;
        std::int64_t inclusive = 0;
    };

    struct Timer {
        std::int64_t calls = 0;
        bool has_callees = false;
        std::vector<std::optional<Figures>> figures; ///< By metric. It may end early.
    };

    struct Thread {
        std::map<std::size_t, Timer> timers; ///< By the position of the name.
        std::map<std::string, model::Value> events;
        std::map<std::string, std::string> metadata;
    };

    /// A metric's position. It is added if it is new.
    std::size_t metric(const std::string& name);

    /// Adds a row of a metric, in TAU's units. Throws an Error if a figure is impossible.
    void add(Thread& thread, const std::string& timer, std::size_t metric, long double calls,
             long double callees, long double exclusive, long double inclusive);

    std::vector<std::string> metrics;
    std::optional<std::size_t> time; ///< The first metric that is the time of day.
    std::map<std::string, std::size_t> names;
    std::map<model::ThreadKey, Thread> threads;
    bool had_negatives = false; ///< They are held as 0.
};

/// One of TAU's user events. It keeps no last value.
model::Value tau_event(std::string name, long double count, double max, double min, double mean);

/// A call tree if the profile has whole call paths, or else flat. Throws an Error if it makes no
/// sense.
model::Snapshot to_snapshot(const TauProfile& profile);

} // namespace stepprof::foreign
