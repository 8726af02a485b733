#include "analysis/trace/timeline.hpp"

#include "analysis/trace/bars.hpp"
#include "analysis/trace/load.hpp"

#include <cmath>
#include <numbers>

namespace stepprof::trace {
namespace {

/// What has to be known before anything can be left out.
struct Survey {
    Summary summary;
    std::vector<std::size_t> bars; ///< For each thread.
    std::vector<double> busy;      ///< For each path.
};

/// Calls `take(thread, from, to, activity)` for each stretch of each thread, from the trace's
/// beginning to its end, and `also(event, links, activity)` for each event.
template <class Take, class Also>
Survey follow(const Trace& trace, Take take, Also also) {
    Activities activities{trace};
    std::vector<Stretches> threads(trace.threads().size(), Stretches{trace.begin()});
    const auto change = [&](ThreadId thread, Nanoseconds time, SiteId site, Activity next) {
        item(threads, thread)
            .change(time, site, next, [&](Nanoseconds from, Nanoseconds to, Activity activity) {
                take(thread, from, to, activity);
            });
    };
    Survey survey;
    survey.summary = merge(trace, [&](const Event& event, const Links& links) {
        const Activity activity = activities.add(event);
        change(event.thread, event.time, event.site, activity);
        also(event, links, activity);
    });
    for (ThreadId thread = 0; thread < std::ssize(threads); ++thread) {
        change(thread, survey.summary.end, model::kNoSite, {});
        survey.bars.push_back(item(threads, thread).count());
    }
    return survey;
}

Survey survey_of(const Trace& trace) {
    std::vector<double> busy(trace.paths().size());
    Survey survey = follow(
        trace,
        [&busy](ThreadId /*thread*/, Nanoseconds from, Nanoseconds to, Activity activity) {
            if (activity.state == State::Busy) {
                item(busy, activity.path) += static_cast<double>(to - from);
            }
        },
        [](const auto&... /*event*/) {});
    survey.busy = std::move(busy);
    return survey;
}

/// Keeps an even sample of the messages.
class MessageSample {
public:
    MessageSample(std::int64_t messages, std::size_t most)
        : fraction_{static_cast<double>(most) /
                    static_cast<double>(std::max<std::int64_t>(messages, 1))},
          most_{most} {}

    void add(const Event& event, const Links& links) {
        if (links.message == kUnmatched) {
            return;
        }
        if (event.kind == Event::Kind::Send) {
            // Taking every nth would fall into step with the program's pattern, and show only some
            // pairs of ranks. Multiples of the golden ratio spread evenly and have no period.
            const double place =
                std::fmod(static_cast<double>(links.message) * std::numbers::phi, 1);
            if (place < fraction_ && kept_.size() < most_) {
                on_the_way_[links.message] = kept_.size();
                kept_.push_back(
                    {links.call, {}, event.time, 0, event.transfer.tag, event.transfer.bytes});
            }
        } else if (const auto sent = on_the_way_.extract(links.message)) {
            kept_[sent.mapped()].receiver = links.call;
            kept_[sent.mapped()].received = event.time;
        }
    }

    std::vector<Timeline::Message> finish() && {
        // These are left only where the trace contradicts itself.
        while (!on_the_way_.empty()) {
            const auto latest = on_the_way_.extract(std::prev(on_the_way_.end()));
            kept_.erase(kept_.begin() + static_cast<std::ptrdiff_t>(latest.mapped()));
        }
        return std::move(kept_);
    }

private:
    double fraction_;
    std::size_t most_;
    std::vector<Timeline::Message> kept_;
    std::map<std::int64_t, std::size_t> on_the_way_;
};

/// `heap` has the shortest on top.
void keep_longest(std::vector<Wait>& heap, const Wait& wait, std::size_t most) {
    const auto longer = [](const Wait& left, const Wait& right) {
        return left.duration() > right.duration();
    };
    heap.push_back(wait);
    std::push_heap(heap.begin(), heap.end(), longer);
    if (heap.size() > most) {
        std::pop_heap(heap.begin(), heap.end(), longer);
        heap.pop_back();
    }
}

class IntervalSpans {
public:
    explicit IntervalSpans(const Trace& trace)
        : trace_{trace}, current_(trace.threads().size()), spans_(trace.intervals().size()) {}

    void add(const Event& event) {
        using enum Event::Kind;
        std::int32_t& current = item(current_, event.thread);
        if (event.kind == NextInterval || event.kind == Pause) {
            reach(current, event.time);
        }
        if (event.kind == NextInterval || event.kind == Resume) {
            current = event.interval;
            reach(current, event.time);
        }
    }

    void finish(Timeline& timeline, std::size_t most) const {
        const std::size_t stride = (order_.size() - 1) / std::max<std::size_t>(most, 1) + 1;
        timeline.reduced.intervals = stride > 1;
        for (std::size_t i = 0; i < order_.size(); i += stride) {
            const Range span = item(spans_, order_[i]).value();
            timeline.intervals.push_back(
                {item(trace_.intervals(), order_[i]), span.first, span.last});
        }
    }

private:
    void reach(std::int32_t interval, Nanoseconds time) {
        std::optional<Range>& span = item(spans_, interval);
        if (!span) {
            order_.push_back(interval);
        }
        span = Range{span ? span->first : time, time};
    }

    const Trace& trace_;
    std::vector<std::int32_t> current_; ///< For each thread.
    std::vector<std::optional<Range>> spans_;
    std::vector<std::int32_t> order_;
};

/// Gives the timeline its threads, and returns what makes their bars.
std::vector<BarBuilder> plan_rows(Timeline& timeline, const Trace& trace, const Survey& survey,
                                  std::size_t most_bars) {
    const std::size_t share = fair_share(survey.bars, most_bars);
    const Slots slots = Slots::over(survey.summary.begin, survey.summary.end, share);
    std::vector<BarBuilder> builders;
    for (const Thread& thread : trace.threads()) {
        const bool reduced = survey.bars[builders.size()] > share;
        timeline.reduced.bars |= reduced;
        timeline.threads.push_back({thread.key, thread.node, reduced ? slots.width : 0});
        builders.emplace_back(reduced ? std::optional{slots} : std::nullopt);
    }
    return builders;
}

} // namespace

Timeline make_timeline(const Trace& trace, const TimelineLimits& limits) {
    const Survey survey = survey_of(trace);
    Timeline timeline;
    timeline.summary = survey.summary;
    timeline.ranks = trace.ranks();
    timeline.compensated = trace.query().compensate;
    timeline.running = trace.is_running();
    timeline.paths = trace.paths();
    timeline.sites = trace.sites();

    std::vector<BarBuilder> bars = plan_rows(timeline, trace, survey, limits.bars);
    MessageSample messages{survey.summary.messages, limits.messages};
    IntervalSpans intervals{trace};
    LoadBuilder load{trace, survey.summary, survey.busy, limits};
    const auto add_wait = [&](const Wait& wait) {
        ++timeline.wait_count;
        keep_longest(timeline.waits, wait, limits.waits);
    };
    WaitFinder waits{trace, add_wait};
    follow(
        trace,
        [&bars](ThreadId thread, Nanoseconds from, Nanoseconds to, Activity activity) {
            item(bars, thread).add(from, to, activity);
        },
        [&](const Event& event, const Links& links, Activity activity) {
            messages.add(event, links);
            waits.add(event, links);
            intervals.add(event);
            load.add(event, links, activity);
        });

    for (std::size_t thread = 0; thread < bars.size(); ++thread) {
        timeline.threads[thread].bars = std::move(bars[thread]).finish();
    }
    timeline.messages = std::move(messages).finish();
    std::sort(timeline.waits.begin(), timeline.waits.end(),
              [](const Wait& left, const Wait& right) {
                  return std::tie(left.begin, left.call.thread) <
                         std::tie(right.begin, right.call.thread);
              });
    intervals.finish(timeline, limits.intervals);
    timeline.load = std::move(load).finish();
    timeline.reduced.messages = std::ssize(timeline.messages) < timeline.summary.messages;
    timeline.reduced.waits = std::ssize(timeline.waits) < timeline.wait_count;
    timeline.reduced.routines = !timeline.load.routines.empty() && !timeline.load.routines.back();
    return timeline;
}

} // namespace stepprof::trace
