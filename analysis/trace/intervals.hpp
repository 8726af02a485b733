#pragma once

// What a trace takes from the interval files of its run: phases, steps, and the nodes' clocks.

#include "dump/model/run_files.hpp"

#include <map>
#include <optional>

namespace stepprof::trace {

/// One that no dump has ended, or not yet, has no phase and no step.
struct Interval {
    std::int64_t index = 0;
    std::optional<std::string> phase = {};
    std::optional<std::int64_t> step = {};

    auto operator<=>(const Interval&) const = default;
};

class IntervalLabels {
public:
    void add(const model::Snapshot& snapshot);

    /// Intervals that were merged have the number and the label of the last of them.
    [[nodiscard]] Interval of(model::ProcessKey process, std::int64_t index) const;

private:
    struct Label {
        std::int64_t first_index;
        std::string phase;
        std::int64_t step;
    };

    /// By the last index.
    std::map<std::pair<model::ProcessKey, std::int64_t>, Label> labels_;
};

/// A node's earliest files are written before its clock has been compared with the first node's.
class ClockOffsets {
public:
    void add(const model::Header& header);

    /// As the collector has measured it, or else as another on its node has, or else 0.
    [[nodiscard]] Nanoseconds of(const std::string& collector) const;

private:
    std::map<std::string, Nanoseconds> by_collector_;
    std::map<std::string, Nanoseconds> by_node_;
};

} // namespace stepprof::trace
