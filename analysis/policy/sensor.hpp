#pragma once

// One number for each interval, from what the ranks have measured or declared.

#include "analysis/query/profile.hpp"
#include "analysis/run/follower.hpp"

#include <array>
#include <set>

namespace stepprof::policy {

struct Sensor {
    enum class Kind {
        Elapsed,
        Time,
        SelfTime,
        Calls,
        Counter,
        Value,
        Messages,
        Bytes,
        Memory,
        Step
    };
    static constexpr auto kKinds =
        std::to_array<std::string_view>({"elapsed", "time", "self-time", "calls", "counter",
                                         "value", "messages", "bytes", "memory", "step"});

    /// What makes one number of the ranks'.
    enum class Over { Mean, Min, Max, Sum, Imbalance, Relative };
    static constexpr auto kOvers =
        std::to_array<std::string_view>({"mean", "min", "max", "sum", "imbalance", "relative"});

    Kind kind = Kind::Elapsed;
    std::string region = {};
    std::string name = {};         ///< Of the counter or the value.
    std::vector<Range> ranks = {}; ///< Empty for all.
    Over over = Over::Mean;
};

/// The figures of one interval.
class Readings {
public:
    explicit Readings(const analysis::Period& period);

    /// Times are in seconds. Nothing if no rank has what the sensor names.
    [[nodiscard]] std::optional<double> of(const Sensor& sensor) const;

    /// Why of() has given nothing.
    [[nodiscard]] std::string why_not(const Sensor& sensor) const;

private:
    [[nodiscard]] const analysis::Row* row_of(const analysis::Section& section,
                                              const std::string& region) const;
    [[nodiscard]] std::optional<double> on_rank(const Sensor& sensor,
                                                const analysis::Section& section) const;

    analysis::Profile profile_;
    std::map<Rank, model::Messages> sent_;
    std::int64_t step_ = 0;
};

} // namespace stepprof::policy
