#include "dump/collector/trace_source.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::collector {
namespace {

using RecordKind = arena::TraceRecord::Kind;

constexpr auto kRecordSize = static_cast<std::int64_t>(sizeof(arena::StoredTraceRecord));
constexpr std::int64_t kRecordsPerCut = std::int64_t{1} << 17U;
constexpr Nanoseconds kLongestPause = 8 * kMillisecond;

} // namespace

TraceSource::TraceSource(const arena::View& view, const arena::TracePlan& plan,
                         Description& description, Ledger& ledger, const model::PathTable& paths)
    : view_{view}, plan_{plan}, description_{description}, ledger_{ledger}, paths_{paths},
      is_expected_{view.header().tracing != 0}, on_{view.header().tracing != 0}, wanted_{on_} {}

template <class Work>
void TraceSource::guarded(Work&& work) {
    try {
        if (on_ && !stopped_) {
            work();
        }
    } catch (const arena::Corrupt& damage) {
        bool given = false;
        warn_once(given, std::string{damage.what()} + "; the rest of this process is not traced");
        stop();
    }
}

void TraceSource::switch_at_next_cut(bool on) {
    if (!stopped_) {
        wanted_ = on;
        on_ |= on;
        view_.header().tracing = on ? 1 : 0;
    }
}

void TraceSource::stop() {
    stopped_ = true;
    view_.header().tracing = 0;
    strands_.clear();
    waiting_ = 0;
    pause_ = kHour;
}

void TraceSource::warn_once(bool& given, const std::string& text) {
    if (!std::exchange(given, true)) {
        description_.add_warning(text);
        trouble_ = trouble_.value_or(text);
    }
}

TraceSource::Strand& TraceSource::strand(std::uint32_t number) {
    const model::Process& process = description_.blank().process;
    while (strands_.size() <= number) {
        const double cost = process.timer_cost_outer / 2;
        const model::Segment blank{.key = {process.key, static_cast<std::int32_t>(strands_.size())},
                                   .event_cost = cost >= 0 && cost <= kSecond ? cost : 0};
        strands_.push_back({{blank, paths_, plan_.window}});
    }
    return strands_[number];
}

void TraceSource::drain() {
    guarded([this] {
        pause_ = std::min(2 * pause_, kLongestPause);
        arena::Offset offset = view_.header().first_thread.load();
        std::vector<arena::ThreadSlot*> slots; // The newest comes first.
        while (offset != 0) {
            slots.push_back(&view_.at<arena::ThreadSlot>(offset));
            if (const arena::Offset next = slots.back()->next.get();
                next >= std::exchange(offset, next)) {
                throw arena::Corrupt{"a list has a cycle"};
            }
        }
        for (std::uint32_t number = 0; number < slots.size(); ++number) {
            drain_ring(*slots[slots.size() - 1 - number], strand(number));
        }
    });
}

void TraceSource::drain_ring(arena::ThreadSlot& slot, Strand& own) {
    const arena::Offset ring = slot.trace_ring;
    if (ring == arena::kNoRoomForRing) {
        own.next.reset();
        return warn_once(told_of_room_, "some threads are not traced, for lack of room for their "
                                        "buffers; lower --trace-buffer");
    }
    own.next = own.next.value_or(slot.trace_taken.load());
    if (ring == 0) {
        return; // It has had no event since the trace was switched on.
    }
    arena::TraceStretch stretch =
        arena::take_from_ring(view_, slot, static_cast<std::uint64_t>(plan_.ring));
    if (std::ssize(stretch.records) > plan_.ring / 16) {
        pause_ = kMillisecond / 2;
    }
    if (!stretch.records.empty()) {
        waiting_ += std::ssize(stretch.records);
        own.stretches.push_back(std::move(stretch));
    }
}

/// The limit is looked at once a cut, so those have to be much closer together than that.
bool TraceSource::wants_cut() const {
    return waiting_ >= std::min(kRecordsPerCut, plan_.limit / kRecordSize / 8 + 1);
}

void TraceSource::add(const arena::Cut& cut, bool dropping) {
    drain();
    guarded([&] {
        TracePiece piece;
        piece.ranks = description_.blank().ranks;
        piece.rows.events.reserve(static_cast<std::size_t>(waiting_));
        waiting_ = 0;
        // What waits for its step may yet be left out, so it cannot be allowed to end the trace.
        const bool waits = plan_.steps != Range{};
        for (const arena::ThreadCut& thread : cut.threads) {
            if (thread.thread.outcome != arena::Outcome::Skipped) {
                add_thread(thread.thread, piece,
                           dropping || (waits && spent_ + held_size_ >= plan_.limit));
            }
        }
        held_size_ += std::ssize(piece.rows.events) * kRecordSize;
        if (!piece.segments.empty()) {
            held_.push_back(std::move(piece));
        }
        if (ledger_.accounted_until() > plan_.window.last) {
            stop();
        } else if (on_ = wanted_; !on_) {
            for (Strand& own : strands_) {
                own.builder.break_off(0);
                own.node.reset();
            }
        }
    });
}

void TraceSource::add_thread(const arena::ThreadReading& thread, TracePiece& piece, bool dropping) {
    Strand& own = strand(thread.number);
    if (!own.next) {
        return;
    }
    own.builder.resume(piece);
    while (!own.stretches.empty() && own.stretches.front().first < thread.traced) {
        auto& [first, records] = own.stretches.front();
        const std::uint64_t end = std::min(first + records.size(), thread.traced);
        lose(own, dropping ? end : first);
        for (std::uint64_t number = own.next.value_or(end); number < end; ++number) {
            use(own, thread.number, records[number - first]);
        }
        own.next = std::max(own.next.value_or(end), end);
        if (end < first + records.size()) {
            break;
        }
        own.stretches.pop_front();
    }
    lose(own, thread.traced);
    if (thread.running != 0) {
        own.node = thread.current;
        own.builder.move(ledger_.end_of(thread.number),
                         ledger_.place_of(thread.number, thread.current).path);
    }
    own.builder.pause();
}

void TraceSource::lose(Strand& strand, std::uint64_t until) {
    if (const std::uint64_t next = strand.next.value_or(until); next < until) {
        if (until > kLargestFigure) {
            throw arena::Corrupt{"a trace is impossibly long"};
        }
        strand.builder.break_off(static_cast<std::int64_t>(until - next));
        strand.next = until;
        strand.node.reset();
        strand.parts = 0;
        held_loss_ = true;
    }
}

void TraceSource::use(Strand& strand, std::uint32_t thread, const arena::TraceRecord& record) {
    SegmentBuilder& builder = strand.builder;
    if (record.kind > RecordKind::StallEnd) {
        return use_part(strand, record);
    }
    const Nanoseconds time =
        std::min(ledger_.checked_run_time(record.wide), ledger_.end_of(thread));
    const Ledger::Place place = ledger_.place_of(thread, record.narrow);
    const std::optional<arena::NodeIndex> left = std::exchange(strand.node, record.narrow);
    if (record.kind == RecordKind::Enter && place.kept) {
        builder.enter(time, place.path);
    } else if (record.kind == RecordKind::Exit && left && ledger_.place_of(thread, *left).kept) {
        builder.exit(time, place.path);
    } else {
        builder.move(time, place.path);
    }
    if (record.kind == RecordKind::Stop) {
        builder.break_off(0);
    } else if (record.kind >= RecordKind::StallBegin) {
        builder.mark(time, record.kind == RecordKind::StallBegin ? model::EventKind::StallBegin
                                                                 : model::EventKind::StallEnd);
        const Nanoseconds began = std::exchange(strand.stall_began, time);
        stalled_ += record.kind == RecordKind::StallEnd ? static_cast<double>(time - began) : 0;
    }
}

/// Parts whose predecessors have been lost are passed over.
void TraceSource::use_part(Strand& strand, const arena::TraceRecord& record) {
    model::Transfer& transfer = strand.transfer;
    const int parts = std::exchange(strand.parts, 0);
    if (record.kind == RecordKind::Site) {
        strand.builder.set_site(ledger_.site(arena::NameId{record.narrow}));
    } else if (record.kind <= RecordKind::Collective) {
        constexpr std::array kinds{model::EventKind::Send, model::EventKind::Receive,
                                   model::EventKind::Collective};
        strand.kind = kinds[static_cast<std::size_t>(record.kind) -
                            static_cast<std::size_t>(RecordKind::Send)];
        transfer = {.peer = static_cast<Rank>(record.narrow), .bytes = record.wide};
        strand.parts = 1;
    } else if (record.kind == RecordKind::Envelope && parts == 1) {
        const auto words = static_cast<std::uint64_t>(record.wide);
        transfer.communicator = static_cast<std::int64_t>(words >> 32U);
        transfer.tag = static_cast<std::int32_t>(words);
        transfer.number =
            record.narrow != kNoNumber ? std::int64_t{record.narrow} : model::kNotMeasured;
        strand.parts = 2;
    } else if (record.kind == RecordKind::Posted && parts == 2) {
        transfer.posted = ledger_.checked_run_time(record.wide);
        transfer.members = static_cast<Rank>(record.narrow);
        if (!transfer.is_possible()) {
            throw arena::Corrupt{"a message is impossible"};
        }
        strand.builder.add_transfer(strand.kind, transfer);
    } else if (record.kind > RecordKind::Posted) {
        throw arena::Corrupt{"an event is of no known kind"};
    }
}

std::vector<TracePiece> TraceSource::take(std::int64_t interval, std::optional<std::int64_t> step,
                                          bool has_ended) {
    const bool waits = plan_.steps != Range{};
    if (waits && !step && !has_ended) {
        return {};
    }
    std::vector<TracePiece> pieces = std::exchange(held_, {});
    const std::int64_t size = std::exchange(held_size_, 0);
    const bool has_loss = std::exchange(held_loss_, false);
    if (waits && !(step && plan_.steps.contains(*step))) {
        return {};
    }
    for (TracePiece& piece : pieces) {
        for (model::Segment& segment : piece.segments) {
            segment.interval = interval;
        }
    }
    spent_ += size;
    if (on_ && spent_ >= plan_.limit && (has_loss || !has_ended)) {
        warn_once(told_of_limit_,
                  fmt::format("the trace has reached its limit of {} events; raise --trace-limit, "
                              "or narrow it with --trace-window or --trace-steps",
                              plan_.limit / kRecordSize));
        stop();
    } else if (has_loss) {
        warn_once(told_of_loss_, "the trace has gaps, since the collector has not kept up; raise "
                                 "--trace-buffer, or trace less");
    }
    return pieces;
}

void TraceSource::take_stock() {
    constexpr double tolerable_share = 0.01;
    const model::Process& process = description_.blank().process;
    const double share =
        stalled_ /
        static_cast<double>(std::max<Nanoseconds>(ledger_.accounted_until() - process.begin, 1));
    bool given = false;
    if (is_expected_ && spent_ == 0 && process.key.process == 0 &&
        (plan_.steps != Range{} || plan_.window != Range{})) {
        warn_once(given,
                  "the trace is empty, since the run has none of the steps or times to be traced");
    } else if (share > tolerable_share) {
        warn_once(given, "the trace has made threads wait for room in their buffers, which counts "
                         "as time of their regions; raise --trace-buffer, or trace less");
    }
}

} // namespace stepprof::collector
