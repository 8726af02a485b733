// What a Source does on request.

#include "dump/collector/source.hpp"

namespace stepprof::collector {

model::Answer Source::obey(const model::Request& request) {
    using enum model::Verb;
    model::Answer answer{description_.blank().process.key};
    guarded([&] {
        description_.read_journal(view_);
        if (request.verb == Enable || request.verb == Disable) {
            switch_over(request, answer);
            cut_now();
        } else if (request.verb == Dump || request.verb == Stacks) {
            cut_now();
        }
        answer.interval = current_interval();
        if (request.verb == Stacks) {
            answer.stacks = ledger_.stacks();
        } else if (request.verb == Actuators) {
            answer.actuators = actuators_.list();
        } else if (request.needs_decision()) {
            actuators_.propose(request, answer);
            undecided_ |= answer.refusal.empty();
        }
    });
    answer.refusal = damage_.value_or(answer.refusal);
    return answer;
}

void Source::switch_over(const model::Request& request, model::Answer& answer) {
    const bool on = request.verb == model::Verb::Enable;
    if (!request.patterns.empty()) {
        answer.regions = switches_.add(request.patterns, on);
    }
    if (request.trace && on && (!trace_ || trace_->is_over())) {
        answer.refusal = trace_ ? "its trace has come to its limit or the end of its window"
                                : "the selection or --trace-ranks leaves it out of the trace";
    } else if (request.trace && trace_) {
        trace_->switch_at_next_cut(on);
        answer.remark = on && !trace_->has_messages() && description_.blank().ranks > 1
                            ? "its trace has no messages, which need --trace or --trace-later"
                            : "";
    }
}

void Source::replay(const std::vector<model::Request>& switches) {
    model::Answer unheard{description_.blank().process.key};
    bool switched = false;
    guarded([&] {
        for (const model::Request& request : switches) {
            if (request.is_for(unheard.key.rank)) {
                description_.read_journal(view_);
                switch_over(request, unheard);
                switched = true;
            }
        }
    });
    if (switched) {
        cut_now();
    }
}

void Source::decide(const model::Decision& decision) {
    guarded([&] {
        actuators_.decide(decision);
        undecided_ = actuators_.is_undecided();
    });
}

Nanoseconds Source::tend_controls(Nanoseconds longest) {
    constexpr Nanoseconds period = 100 * kMillisecond;
    if (undecided_) {
        ++view_.header().mailbox.progress; // So that the process goes on waiting.
    }
    if (!switches_.is_in_use()) {
        return longest;
    }
    guarded([this] {
        description_.read_journal(view_);
        if (switches_.keep_up()) {
            cut_now();
        }
    });
    return std::min(longest, period);
}

} // namespace stepprof::collector
