#include "analysis/trace/intervals.hpp"

namespace stepprof::trace {

void IntervalLabels::add(const model::Snapshot& snapshot) {
    for (const model::Process& process : snapshot.processes) {
        if (process.ending == model::Ending::Dump) {
            labels_.insert(
                {{process.key, process.index}, {process.first_index, process.phase, process.step}});
        }
    }
}

Interval IntervalLabels::of(model::ProcessKey process, std::int64_t index) const {
    const auto found = labels_.lower_bound({process, index});
    if (found == labels_.end() || found->first.first != process ||
        found->second.first_index > index) {
        return {index};
    }
    const Label& label = found->second;
    return {found->first.second, label.phase.empty() ? std::nullopt : std::optional{label.phase},
            label.step};
}

void ClockOffsets::add(const model::Header& header) {
    if (header.clock_error != model::kNotMeasured) {
        by_collector_.emplace(header.collector, header.clock_offset);
        by_node_.emplace(model::node_of(header.collector), header.clock_offset);
    }
}

Nanoseconds ClockOffsets::of(const std::string& collector) const {
    if (const auto own = by_collector_.find(collector); own != by_collector_.end()) {
        return own->second;
    }
    const auto shared = by_node_.find(model::node_of(collector));
    return shared == by_node_.end() ? 0 : shared->second;
}

} // namespace stepprof::trace
