#include "analysis/run/file_choice.hpp"

#include <algorithm>
#include <set>

namespace stepprof::analysis {
namespace {

std::vector<Range> periods_without(const Selection& selection, const model::CollectorMark& mark) {
    if (mark.state != model::CollectorState::Done || mark.entries.empty()) {
        return {};
    }
    if (std::none_of(mark.entries.begin(), mark.entries.end(),
                     [&](const auto& entry) { return selection.has_rank(entry.key.rank); })) {
        return {{0, kLargestFigure}};
    }
    const Range wanted = selection.steps.value_or(Range{});
    std::vector<Range> periods;
    for (const auto& [intervals, steps] : mark.spans) {
        if (steps.last >= wanted.first && steps.first <= wanted.last) {
            continue;
        }
        if (!periods.empty() && periods.back().last + 1 == intervals.first) {
            periods.back().last = intervals.last;
        } else {
            periods.push_back(intervals);
        }
    }
    return periods;
}

} // namespace

FileChoice choose_files(const Listing& listing, model::Series series, const Selection& selection) {
    FileChoice choice;
    std::set<std::string_view> ends;
    for (const model::CollectorMark& mark : listing.marks) {
        if (auto periods = periods_without(selection, mark); !periods.empty()) {
            choice.unread[mark.name] = std::move(periods);
            for (const model::MarkEntry& entry : mark.entries) {
                ends.insert(entry.end_file);
            }
        }
    }
    const auto is_needed = [&](const model::SnapshotFile& file) {
        const auto unread = choice.unread.find(file.name.collector);
        return unread == choice.unread.end() || file.name.index == 0 ||
               std::none_of(unread->second.begin(), unread->second.end(),
                            [&](const Range& range) { return range.contains(file.name.index); }) ||
               ends.contains(file.path.filename().native());
    };
    for (const model::SnapshotFile& file : listing.files) {
        const bool is_open = file.name.series == model::Series::Open;
        if ((is_open ? model::Series::Interval : file.name.series) == series && is_needed(file)) {
            choice.files.push_back(&file);
        }
    }
    return choice;
}

} // namespace stepprof::analysis
