#include "dump/collector/source.hpp"

#include "dump/arena/backlog.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

using model::Ending;
using model::Series;

/// For a thread that has lost its core in the middle of an event.
constexpr Nanoseconds kPatience = 50 * kMillisecond;

/// How far the process's clock may seem to be ahead of our own reading of it.
constexpr Nanoseconds kClockSlack = kMinute;

} // namespace

Source::Progress::Progress(std::optional<Slice> so_far) : published{std::move(so_far)} {
    if (published) {
        next = published->process.index + 1;
        over = published->process.has_ended();
    }
}

void Source::Progress::add(Slice slice) {
    if (published) {
        slice.process.begin =
            std::clamp(published->process.end, slice.process.begin, slice.process.end);
        if (!slice.deduct(*published)) {
            throw arena::Corrupt{"it holds less than has been published"};
        }
        if (published->threads.empty()) {
            published.reset();
        }
    }
    slice.process.first_index = next;
    accumulate(pending, std::move(slice));
}

Source::Source(const arena::View& view, const arena::Identity& identity, model::Process process,
               Dictionary& dictionary, Nanoseconds every, Deliver deliver, Totals published)
    : view_{view}, clock_{identity.clock}, description_{identity, std::move(process)},
      ledger_{description_, identity.started, dictionary}, every_{every},
      deliver_(std::move(deliver)), first_interval_{identity.first_interval},
      resumed_{identity.resumed != 0}, intervals_{std::move(published.intervals)},
      ticks_{std::move(published.ticks)}, ended_{intervals_.over && (ticks_.over || every_ == 0)} {}

template <class Work>
void Source::guarded(Work&& work) {
    if (ended_) {
        return;
    }
    try {
        work();
    } catch (const arena::Corrupt& damage) {
        damage_ = std::string{damage.what()} + "; the rest of this process is lost";
        description_.add_warning(*damage_);
        const Slice last = ledger_.empty_slice();
        intervals_.add(last);
        ticks_.add(last);
        end_all(Ending::Death, current_interval(), last.process.end);
    }
}

void Source::catch_up() {
    guarded([this] { read_cuts(true); });
}

std::vector<std::string> Source::take_new_warnings() {
    guarded([this] { description_.read_journal(view_); });
    return description_.take_new_warnings();
}

void Source::cut_now() {
    guarded([this] {
        read_cuts(true);
        // If the application gets in first, its cut is as good as ours.
        if (!ended_) {
            arena::raise_cut(view_.header(), latest_read_, {.time = clock_.now()});
            read_cuts(true);
        }
    });
}

void Source::close(Ending ending) {
    death_ = ending;
    guarded([this] {
        const Nanoseconds noticed = clock_.now();
        read_cuts(false);
        if (!ended_) {
            arena::raise_cut(view_.header(), latest_read_,
                             {.kind = arena::CutKind::Death, .time = noticed});
            read_cuts(false);
        }
        if (!ended_) {
            throw arena::Corrupt{"the last cut cannot be made"};
        }
    });
}

void Source::read_cuts(bool alive) {
    // Every cut before this epoch's has been read by us or is in the backlog by now.
    const arena::Epoch consumed = view_.header().consumed.load();
    const arena::Epoch epoch = view_.header().epoch.load();
    if (epoch < latest_read_ || epoch < consumed) {
        throw arena::Corrupt{"the cuts are out of order"};
    }
    // Later cuts are left for the next time, or a process that never stops would starve the others.
    while (!ended_ && latest_read_ < epoch) {
        const auto cut = arena::take_from_backlog(view_);
        if (!cut) {
            break;
        }
        apply(*cut);
    }
    if (ended_ || epoch <= latest_read_) {
        return;
    }
    // If the application claims the cut first, it wakes us once its copy is in the backlog. It may
    // also die in between, and then the cut is still in place.
    const auto is_ours = [&] { return arena::claim_cut(view_.header(), epoch) || !alive; };
    arena::Cut cut;
    try {
        cut = arena::read_cut(view_, epoch, alive ? kPatience : 0);
    } catch (const arena::Corrupt&) {
        if (is_ours()) {
            throw;
        }
        return;
    }
    if (is_ours()) {
        apply(cut);
    }
}

void Source::apply(const arena::Cut& cut) {
    const arena::CutLabel& label = cut.label;
    const bool numbered = label.kind == arena::CutKind::Dump || label.kind == arena::CutKind::Exit;
    // The cut at which we take over may be one that our predecessor has published.
    const bool taking_over = resumed_ && latest_read_ == 0;
    const bool repeated = numbered && label.interval < intervals_.next;
    if (cut.epoch <= latest_read_ || !is_figure(label.interval) || (repeated && !taking_over)) {
        throw arena::Corrupt{"the cuts are out of order"};
    }
    latest_read_ = cut.epoch;
    description_.read_journal(view_);
    Slice slice = ledger_.account(cut, clock_.now() + kClockSlack);
    const Nanoseconds time = slice.process.end;
    if (every_ > 0) {
        ticks_.add(slice);
    }
    intervals_.add(std::move(slice));

    if (label.kind == arena::CutKind::Exit) {
        return end_all(Ending::Exit, label.interval, time);
    }
    if (label.kind == arena::CutKind::Death) {
        return end_all(death_, current_interval(), time);
    }
    if (label.kind == arena::CutKind::Dump && !repeated) {
        dump_period_ = label.time - std::exchange(latest_dump_, label.time);
        finish(Series::Interval, label.interval, Ending::Dump);
    }
    // Any cut will do for a tick that is due, whoever made it.
    if (every_ > 0 && time / every_ > ticks_.next) {
        finish(Series::Tick, time / every_ - 1, Ending::Tick);
    }
}

void Source::end_all(Ending ending, std::int64_t interval, Nanoseconds time) {
    ended_ = true;
    finish(Series::Interval, interval, ending);
    if (every_ > 0) {
        finish(Series::Tick, std::max(ticks_.next, time / every_), ending);
    }
}

void Source::finish(Series series, std::int64_t index, Ending ending) {
    Progress& progress = series == Series::Tick ? ticks_ : intervals_;
    Slice slice = std::exchange(progress.pending, std::nullopt).value();
    slice.process.index = index;
    slice.process.ending = ending;
    if (ending != Ending::Dump) {
        slice.process.phase.clear();
        slice.process.step = 0;
    }
    progress.next = index + 1;
    if (!progress.over) {
        deliver_(series, std::move(slice));
    }
}

Nanoseconds Source::keep_appointments(Nanoseconds longest) {
    if (every_ > 0 && until_tick() <= 0) {
        cut_now();
    }
    if (next_look_ && clock_.now() >= *next_look_) {
        next_look_.reset();
        catch_up();
    }
    if (ended_) {
        return longest;
    }
    if (!next_look_) {
        expect_dump();
    }
    longest = every_ > 0 ? std::min(longest, until_tick()) : longest;
    return next_look_ ? std::min(longest, *next_look_ - clock_.now()) : longest;
}

Nanoseconds Source::until_tick() const {
    return (ticks_.next + 1) * every_ - ledger_.run_time(clock_.now());
}

/// While dumps come steadily, we promise to look for the next by ourselves, and the application
/// need not wake us. Quicker dumps have to be read at once, and slower ones can afford the wake-up.
void Source::expect_dump() {
    const Nanoseconds now = clock_.now();
    const bool steady = dump_period_ >= 20 * kMillisecond && dump_period_ <= kSecond &&
                        now - latest_dump_ < 2 * dump_period_;
    if (steady) {
        next_look_ = now + std::min(dump_period_ * 2 / 3, 100 * kMillisecond);
        view_.header().mailbox.next_look = *next_look_;
    }
}

Slice Source::open_interval() const {
    Slice slice = intervals_.pending.value_or(ledger_.empty_slice());
    slice.process.first_index = intervals_.next;
    slice.process.index = current_interval();
    slice.process.ending = Ending::Open;
    return slice;
}

} // namespace stepprof::collector
