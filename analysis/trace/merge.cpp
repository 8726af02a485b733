#include "analysis/trace/merge.hpp"

#include "analysis/trace/lane.hpp"

#include <queue>
#include <set>

namespace stepprof::trace {
namespace {

/// Replays the run. A thread whose next event needs another's stands still until that has been
/// given; the census says whether it will be. The others queue by the time of their next events.
class Replay {
public:
    explicit Replay(const Trace& trace) : trace_{trace} {
        for (const Thread& thread : trace.threads()) {
            runners_.push_back({Lane{trace, static_cast<ThreadId>(runners_.size())}});
            for (const Piece& piece : thread.pieces) {
                summary_.lost = std::min(summary_.lost + piece.segment.lost, kLargestFigure);
            }
        }
    }

    Summary run(const TakeEvent& take) {
        summary_.warnings = trace_.warnings();
        summary_.begin = summary_.end = trace_.begin();
        for (ThreadId thread = 0; thread < std::ssize(runners_); ++thread) {
            woken_.push_back(thread);
        }
        while (schedule_woken()) {
            const ThreadId thread = queue_.top().second;
            queue_.pop();
            give_next(thread, take);
            woken_.push_back(thread);
        }
        return summary_;
    }

private:
    enum class State { Free, Held, Queued };

    struct Runner {
        Lane lane;
        State state = State::Free;
        Stamp cause = {};        ///< The latest of what the next event has waited for so far.
        std::size_t checked = 0; ///< How many of the Receives ahead are in `cause`.
        std::optional<TransferKey> joined = {}; ///< The collective that it has entered.
    };

    struct Sent {
        std::int64_t id;
        Call call;
        Stamp stamp;
    };

    struct Gathering {
        std::int64_t to_enter = 0;
        std::int64_t to_leave = 0;
        std::optional<Call> last = {};
        std::optional<Call> root = {};
        Stamp all_in = {};
        Stamp root_in = {};
        std::vector<ThreadId> held = {};
    };

    /// Returns false once no thread has an event left.
    bool schedule_woken() {
        while (!woken_.empty()) {
            const ThreadId thread = woken_.back();
            woken_.pop_back();
            schedule(thread);
        }
        if (queue_.empty() && !held_.empty()) {
            ++summary_.contradictions;
            enqueue(held_.begin()->second);
        }
        return !queue_.empty();
    }

    void schedule(ThreadId thread) {
        Runner& runner = item(runners_, thread);
        if (runner.state == State::Queued || runner.lane.ahead().empty()) {
            return;
        }
        if (const Event* part = runner.joined ? nullptr : runner.lane.coming_collective()) {
            join(runner, *part);
        }
        const Event& next = runner.lane.ahead().front();
        if (next.kind == Event::Kind::Collective ? may_leave(runner, next) : has_messages(runner)) {
            enqueue(thread);
        } else if (std::exchange(runner.state, State::Held) == State::Free) {
            held_.emplace(next.time, thread);
        }
    }

    void enqueue(ThreadId thread) {
        Runner& runner = item(runners_, thread);
        if (std::exchange(runner.state, State::Queued) == State::Held) {
            held_.erase({runner.lane.ahead().front().time, thread});
        }
        const Nanoseconds jump = runner.lane.advance(std::exchange(runner.cause, {}), summary_.end);
        summary_.corrections += jump > 0 ? 1 : 0;
        summary_.largest_correction = std::max(summary_.largest_correction, jump);
        const auto [corrected, shown] = runner.lane.now();
        summary_.compensation = std::max(summary_.compensation, corrected - shown);
        queue_.emplace(shown, thread);
    }

    /// The messages that one call completes arrive together, so the first waits for them all.
    bool has_messages(Runner& runner) {
        const std::span<const Event> ahead = runner.lane.ahead();
        for (; runner.checked < ahead.size(); ++runner.checked) {
            const Event& event = ahead[runner.checked];
            if (event.kind != Event::Kind::Receive || event.time != ahead.front().time) {
                break;
            }
            const Rank rank = trace_.rank_of(event.thread);
            const TransferKey key = key_of(rank, event);
            if (const auto sent = in_flight_.find(key); sent != in_flight_.end()) {
                runner.cause.raise_to(sent->second.stamp);
            } else if (trace_.census().has_other_end(rank, event)) {
                wanted_[key] = event.thread;
                return false;
            }
        }
        return true;
    }

    void join(Runner& runner, const Event& part) {
        const Rank rank = trace_.rank_of(part.thread);
        const TransferKey key = key_of(rank, part);
        if (key.number == model::kNotMeasured) {
            return;
        }
        runner.joined = key;
        const auto [entry, is_new] = gatherings_.try_emplace(key);
        Gathering& gathering = entry->second;
        if (is_new) {
            gathering.to_enter = gathering.to_leave = trace_.census().parts(key);
            ++summary_.collectives;
            summary_.partial_collectives += gathering.to_enter < part.transfer.members ? 1 : 0;
        }
        const Call call = runner.lane.call(part.site);
        gathering.all_in.raise_to(runner.lane.frame().begin);
        if (!gathering.last || gathering.last->begin < call.begin) {
            gathering.last = call;
        }
        if (part.transfer.peer == rank) {
            gathering.root = call;
            gathering.root_in = runner.lane.frame().begin;
        }
        if (--gathering.to_enter == 0 || part.transfer.peer == rank) {
            woken_.insert(woken_.end(), gathering.held.begin(), gathering.held.end());
            gathering.held.clear();
        }
    }

    bool may_leave(Runner& runner, const Event& part) {
        const Routine routine = trace_.routine(part.path);
        if (!runner.joined || !routine.is_held(trace_.rank_of(part.thread), part.transfer)) {
            return true;
        }
        Gathering& gathering = gatherings_.at(*runner.joined);
        const bool from_root = routine.pattern == Pattern::FromRoot;
        if (from_root ? !gathering.root && trace_.census().has_root(*runner.joined)
                      : gathering.to_enter > 0) {
            gathering.held.push_back(part.thread);
            return false;
        }
        runner.cause = from_root ? gathering.root_in : gathering.all_in;
        return true;
    }

    void give_next(ThreadId thread, const TakeEvent& take) {
        Runner& runner = item(runners_, thread);
        runner.state = State::Free;
        runner.checked -= runner.checked > 0 ? 1 : 0;
        const Event event = runner.lane.pop();
        summary_.end = event.time;
        summary_.events += event.kind <= Event::Kind::Collective && !event.ghost ? 1 : 0;
        if (event.kind == Event::Kind::Exit && event.ghost) {
            const Category category = item(trace_.paths(), event.path).category;
            summary_.cut_calls +=
                category == Category::MpiPointToPoint || category == Category::MpiCollective ? 1
                                                                                             : 0;
        }
        Links links;
        if (event.has_transfer()) {
            links.call = runner.lane.call(event.site);
        }
        if (event.kind == Event::Kind::Send) {
            send(runner, event, links);
        } else if (event.kind == Event::Kind::Receive) {
            receive(runner, event, links);
        } else if (event.kind == Event::Kind::Collective) {
            leave(runner, event, links);
        }
        take(event, links);
    }

    void send(const Runner& runner, const Event& event, Links& links) {
        const Rank rank = trace_.rank_of(event.thread);
        const TransferKey key = key_of(rank, event);
        if (!trace_.census().has_other_end(rank, event) ||
            !in_flight_.try_emplace(key, Sent{sent_, links.call, runner.lane.now()}).second) {
            ++summary_.unmatched_sends;
            return;
        }
        links.message = sent_++;
        if (const auto wanted = wanted_.extract(key)) {
            woken_.push_back(wanted.mapped());
        }
    }

    void receive(const Runner& runner, const Event& event, Links& links) {
        links.post = runner.lane.post_of(event);
        if (const auto sent = in_flight_.extract(key_of(trace_.rank_of(event.thread), event))) {
            links.message = sent.mapped().id;
            links.partner = sent.mapped().call;
            ++summary_.messages;
        } else {
            ++summary_.unmatched_receives;
        }
    }

    void leave(Runner& runner, const Event& part, Links& links) {
        const std::optional<TransferKey> key = std::exchange(runner.joined, std::nullopt);
        if (!key) {
            return;
        }
        Gathering& gathering = gatherings_.at(*key);
        const Routine routine = trace_.routine(part.path);
        if (routine.needs_others(trace_.rank_of(part.thread), part.transfer)) {
            links.partner = routine.pattern == Pattern::FromRoot ? gathering.root : gathering.last;
        }
        if (--gathering.to_leave == 0) {
            gatherings_.erase(*key);
        }
    }

    using Turn = std::pair<Nanoseconds, ThreadId>;

    const Trace& trace_;
    Summary summary_;
    std::vector<Runner> runners_;
    std::vector<ThreadId> woken_;
    std::priority_queue<Turn, std::vector<Turn>, std::greater<>> queue_;
    std::set<Turn> held_; ///< By the recorded time of the event that is held.
    std::int64_t sent_ = 0;
    std::map<TransferKey, Sent> in_flight_;
    std::map<TransferKey, ThreadId> wanted_;
    std::map<TransferKey, Gathering> gatherings_;
};

} // namespace

Summary merge(const Trace& trace, const TakeEvent& take) {
    return Replay{trace}.run(take);
}

} // namespace stepprof::trace
