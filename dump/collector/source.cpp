#include "dump/collector/source.hpp"

#include "dump/arena/backlog.hpp"
#include "utils/base/host.hpp"

#include <algorithm>
#include <numeric>
#include <system_error>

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

void Source::Progress::add(Slice slice, bool kept) {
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
    if (!kept) {
        slice.leave_out();
    }
    slice.process.first_index = next;
    accumulate(pending, std::move(slice));
}

Source::Source(const arena::View& view, const arena::Identity& identity, model::Process process,
               Dictionary& dictionary, Nanoseconds every, Deliver deliver, Totals published)
    : view_{view}, clock_{identity.clock},
      description_{identity, std::move(process),
                   [this](std::string warning) { return regions_.with_names(std::move(warning)); }},
      regions_{description_, dictionary.symbols},
      ledger_{description_, regions_, identity.started, dictionary}, every_{every},
      deliver_(std::move(deliver)), first_interval_{identity.first_interval},
      resumed_{identity.resumed != 0}, intervals_{std::move(published.intervals)},
      ticks_{std::move(published.ticks)}, ended_{intervals_.over && (ticks_.over || every_ == 0)} {}

void Source::give_up(const arena::Corrupt& damage) {
    if (ended_) {
        return;
    }
    damage_ = std::string{damage.what()} + "; the rest of this process is lost";
    view_.header().tracing = 0;
    description_.add_warning(*damage_);
    const Slice last = ledger_.empty_slice();
    intervals_.add(last);
    ticks_.add(last);
    end_all(Ending::Death, current_interval(), last.process.end);
}

void Source::start_sampling(Sampler& sampler, std::int64_t rate) {
    try {
        sampled_ = sampler.start(description_.blank().process.pid, rate);
        sampler_ = &sampler;
    } catch (const std::system_error& refusal) {
        sampling_error_ = refusal.code().value();
    }
}

void Source::start_tracing(const arena::TracePlan& plan, const model::PathTable& paths,
                           TraceQueue& queue) {
    trace_ = std::make_unique<TraceSource>(view_, plan, description_, ledger_, paths);
    trace_queue_ = &queue;
    if (resumed_ && view_.header().tracing != 0) {
        description_.add_warning("the trace lacks what the replaced collector had not published");
    }
}

void Source::catch_up() {
    guarded([this] {
        description_.read_journal(view_);
        answer();
        read_cuts(true);
    });
}

void Source::answer() {
    arena::Mailbox& mailbox = view_.header().mailbox;
    const auto& [number, text] = description_.latest_question();
    if (mailbox.answered != number) {
        std::vector<std::int64_t> numbers =
            text.empty() ? std::vector<std::int64_t>{sampling_error_} : regions_.answer(text);
        numbers.resize(mailbox.answer.size());
        std::copy(numbers.begin(), numbers.end(), mailbox.answer.begin());
        mailbox.answered = number;
    }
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
            const auto resident = resident_bytes(description_.blank().process.pid);
            arena::raise_cut(view_.header(), latest_read_,
                             {.time = clock_.now(), .resident = resident.value_or(-1)});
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
    if (trace_) {
        trace_->drain();
    }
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
    add_hits(slice, monotonic_now() - (clock_.now() - label.time));
    const bool kept = keeps(slice, taking_over);
    if (trace_) {
        add_trace(cut, repeated);
        slice.notes = description_.blank().notes;
    }
    if (every_ > 0) {
        ticks_.add(slice, kept);
    }
    intervals_.add(std::move(slice), kept);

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

void Source::add_hits(Slice& slice, Nanoseconds until) {
    if (!sampled_) {
        return;
    }
    sampler_->drain();
    slice.hits = sampled_->take(until, description_.filter());
    for (model::Hits& hits : slice.hits) {
        hits.owner = slice.process.key;
    }
    if (sampler_->has_lost_samples() && !std::exchange(told_of_loss_, true)) {
        description_.add_warning("the collector has fallen behind, so some samples are lost");
    }
}

void Source::add_trace(const arena::Cut& cut, bool repeated) {
    const arena::CutLabel& label = cut.label;
    const bool dump = label.kind == arena::CutKind::Dump && !repeated;
    trace_->add(cut, trace_queue_->lag == TraceQueue::Lag::Hopeless);
    std::vector<TracePiece> pieces =
        trace_->take(dump ? label.interval : current_interval(),
                     dump ? std::optional{label.step} : std::nullopt, arena::is_last(label.kind));
    append(trace_queue_->pieces, pieces);
    if (arena::is_last(label.kind) && !resumed_) {
        trace_->take_stock();
    }
}

Nanoseconds Source::tend_trace(Nanoseconds longest) {
    if (trace_queue_->lag == TraceQueue::Lag::None) {
        trace_->drain();
    }
    if (trace_->wants_cut()) {
        cut_now();
    }
    return std::min(longest, trace_->pause());
}

/// A cut is made at each edge of the window, so a slice lies on one side of it but for moments.
bool Source::keeps(const Slice& slice, bool taking_over) {
    const Filter& filter = description_.filter();
    const model::Process& span = slice.process;
    if (taking_over && filter.is_timed()) {
        // What has not been published cannot be told from what has been left out.
        description_.add_warning("what the replaced collector had not published is lost, since "
                                 "only some steps or times are kept");
        return false;
    }
    return filter.keeps_rank(span.key.rank) &&
           filter.window().contains(std::midpoint(span.begin, span.end));
}

void Source::end_all(Ending ending, std::int64_t interval, Nanoseconds time) {
    ended_ = true;
    sampled_.reset();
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
    if (const Range& steps = description_.filter().steps();
        series == Series::Interval && steps != Range{} &&
        (ending != Ending::Dump || !steps.contains(slice.process.step))) {
        slice.leave_out();
    }
    progress.next = index + 1;
    if (!progress.over) {
        deliver_(series, std::move(slice));
    }
}

Nanoseconds Source::keep_appointments(Nanoseconds longest) {
    if (until_timed_cut().value_or(1) <= 0) {
        cut_now();
    }
    if (trace_ && !ended_) {
        longest = tend_trace(longest);
    }
    longest = tend_controls(longest);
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
    longest = std::min(longest, until_timed_cut().value_or(longest));
    return next_look_ ? std::min(longest, *next_look_ - clock_.now()) : longest;
}

std::optional<Nanoseconds> Source::until_timed_cut() const {
    Nanoseconds next = every_ > 0 ? (ticks_.next + 1) * every_ : kLargestFigure;
    const Range& window = description_.filter().window();
    for (const Nanoseconds edge : {window.first, window.last}) {
        next = edge > ledger_.accounted_until() ? std::min(next, edge) : next;
    }
    return next != kLargestFigure ? std::optional{next - ledger_.run_time(clock_.now())}
                                  : std::nullopt;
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
    if (description_.filter().steps() != Range{}) {
        slice.leave_out(); // Its step is not known yet.
    }
    return slice;
}

} // namespace stepprof::collector
