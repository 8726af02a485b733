#include "dump/model/trace.hpp"

#include "dump/model/validation.hpp"

namespace stepprof::model {

bool Transfer::is_possible() const {
    return kOutsideWorld <= peer && peer < kMaxRanks && is_figure(number, kNotMeasured) &&
           is_figure(bytes) && is_figure(posted, -kLargestFigure) && 0 <= members &&
           members <= kMaxRanks;
}

void validate(const TraceIndex& index) {
    validate_header(index.header);
    validate_paths(index.paths);
    for (const Segment& segment : index.segments) {
        const auto& [owner, thread] = segment.key;
        require(0 <= owner.rank && owner.rank < index.header.ranks && 0 <= owner.process &&
                    owner.process <= kMostProcesses && 0 <= thread,
                "a segment belongs to an impossible thread");
        require(is_figure(segment.begin, -kLargestFigure) && is_figure(segment.end, segment.begin),
                "a segment ends before it begins");
        require(is_figure(segment.interval) && is_figure(segment.sequence) &&
                    is_figure(segment.lost) && 0 <= segment.event_cost &&
                    segment.event_cost <= kSecond,
                "a segment has an impossible figure");
        require(is_figure(segment.first_event) && is_figure(segment.first_transfer) &&
                    0 <= segment.transfers && segment.transfers <= segment.events &&
                    segment.events <= kSegmentEvents,
                "a segment has impossible rows");
    }
}

void validate(const Events& rows, const Segment& segment, const TraceIndex& index) {
    PathId open = kEmptyPath;
    Nanoseconds time = segment.begin;
    std::size_t transfers = 0;
    for (const Event& event : rows.events) {
        require(time <= event.time && event.time <= segment.end, "its events are out of order");
        require(EventKind::Enter <= event.kind && event.kind <= EventKind::StallEnd &&
                    kEmptyPath <= event.path && event.path < std::ssize(index.paths) &&
                    kNoSite <= event.site && event.site < std::ssize(index.sites),
                "an event is impossible");
        const PathId parent = index.paths[static_cast<std::size_t>(event.path)].parent;
        require(open == (opens(event.kind) ? parent : event.path) &&
                    (!closes(event.kind) || open != kEmptyPath),
                "its events are not nested");
        open = closes(event.kind) ? parent : event.path;
        time = event.time;
        transfers += has_transfer(event.kind) ? 1U : 0U;
    }
    require(open == kEmptyPath, "a segment leaves a region open");
    require(transfers == rows.transfers.size(), "its events and transfers do not agree");
    for (const Transfer& transfer : rows.transfers) {
        require(transfer.is_possible(), "a transfer is impossible");
    }
}

} // namespace stepprof::model
