#include "dump/model/step_spans.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::model {
namespace {

constexpr std::size_t kMostSpans = 128;

void widen(std::map<std::int64_t, StepSpan>& spans, std::int64_t width, const StepSpan& more) {
    const auto hull = [](const Range& left, const Range& right) {
        return Range{std::min(left.first, right.first), std::max(left.last, right.last)};
    };
    StepSpan& span = spans.try_emplace(more.intervals.first / width, more).first->second;
    span = {hull(span.intervals, more.intervals), hull(span.steps, more.steps)};
}

} // namespace

void StepSpans::add(const Snapshot& snapshot) {
    if (snapshot.header.series != Series::Interval) {
        return;
    }
    for (const Process& process : snapshot.processes) {
        has_merged_ |= process.first_index != snapshot.header.index;
        if (process.ending == Ending::Dump) {
            widen(spans_, width_, {{process.index, process.index}, {process.step, process.step}});
        }
    }
    while (spans_.size() > kMostSpans) {
        width_ *= 2;
        for (const auto& [position, span] : std::exchange(spans_, {})) {
            widen(spans_, width_, span);
        }
    }
}

std::vector<StepSpan> StepSpans::all() const {
    std::vector<StepSpan> spans;
    for (auto span = spans_.begin(); !has_merged_ && span != spans_.end(); ++span) {
        spans.push_back(span->second);
    }
    return spans;
}

} // namespace stepprof::model
