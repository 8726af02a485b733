#include "analysis/trace/wait_finder.hpp"

namespace stepprof::trace {

void WaitFinder::add(const Event& event, const Links& links) {
    if (event.kind == Event::Kind::Exit) {
        std::vector<OpenCall>& open = item(open_, event.thread);
        if (!open.empty() && open.back().call.path == event.path) {
            end_call(open.back(), event.time);
            open.pop_back();
        }
    } else if (event.kind == Event::Kind::Send) {
        if (links.message != kUnmatched &&
            trace_->routine(event.path).pattern == Pattern::BlockingSend) {
            open_call(links).sending = links.message;
            handovers_[links.message].wait = {
                WaitKind::LateReceiver, links.call.begin, links.call, {}};
        }
    } else if (links.partner) {
        event.kind == Event::Kind::Receive ? add_receive(links, *links.partner)
                                           : add_collective(links, *links.partner);
    }
}

WaitFinder::OpenCall& WaitFinder::open_call(const Links& links) {
    std::vector<OpenCall>& open = item(open_, links.call.thread);
    if (open.empty() || open.back().call.path != links.call.path) {
        open.push_back({links.call});
    }
    return open.back();
}

void WaitFinder::add_receive(const Links& links, const Call& sender) {
    std::optional<Call>& last = open_call(links).last_sender;
    if (!last || last->begin < sender.begin) {
        last = sender;
    }
    if (const auto handover = handovers_.find(links.message); handover != handovers_.end()) {
        handover->second.wait.cause = links.post;
        handover->second.received = true;
        settle(links.message);
    }
}

void WaitFinder::add_collective(const Links& links, const Call& awaited) {
    const Pattern pattern = trace_->routine(links.call.path).pattern;
    const WaitKind kind = pattern == Pattern::Barrier    ? WaitKind::Barrier
                          : pattern == Pattern::AllToAll ? WaitKind::AllToAll
                          : pattern == Pattern::FromRoot ? WaitKind::LateBroadcast
                                                         : WaitKind::EarlyReduce;
    report({kind, links.call.begin, links.call, awaited});
}

void WaitFinder::end_call(const OpenCall& open, Nanoseconds end) {
    Nanoseconds waited_until = open.call.begin;
    if (open.last_sender) {
        report({WaitKind::LateSender, open.call.begin, open.call, *open.last_sender});
        waited_until = std::max(waited_until, open.last_sender->begin);
    }
    if (const auto handover = handovers_.find(open.sending); handover != handovers_.end()) {
        // MPI_Sendrecv may wait for both partners at once, and that time counts only once.
        handover->second.wait.begin = waited_until;
        handover->second.end = end;
        settle(open.sending);
    }
}

void WaitFinder::settle(std::int64_t message) {
    const auto& [wait, end, received] = handovers_.at(message);
    if (end && received) {
        if (wait.cause.begin < *end) {
            report(wait);
        }
        handovers_.erase(message);
    }
}

void WaitFinder::report(const Wait& wait) const {
    if (wait.duration() > 0) {
        take_(wait);
    }
}

} // namespace stepprof::trace
