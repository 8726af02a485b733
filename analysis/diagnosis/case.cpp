#include "analysis/diagnosis/case.hpp"

#include "analysis/diagnosis/detector.hpp"

namespace stepprof::diagnosis {

Case::Case(const Case* earlier, const Results& results, const Knowledge& knowledge, bool weak)
    : knowledge_{knowledge}, run_{results.run || earlier == nullptr ? results.run : earlier->run_},
      has_waiting_{waiting_share(*run_) >= knowledge.thresholds.waiting} {
    if (!results.series.empty()) {
        speedup_ = std::make_shared<analysis::Speedup>(
            analysis::speedup_profile(results.series, {.weak = weak}));
        speedup_runs_ = results.runs;
    } else if (earlier != nullptr) {
        speedup_ = earlier->speedup_;
        speedup_runs_ = earlier->speedup_runs_;
    }
    if (results.trace) {
        trace_ = results.trace;
        traced_run_ = results.runs.front();
    } else if (earlier != nullptr) {
        trace_ = earlier->trace_;
        traced_run_ = earlier->traced_run_;
        traced_ = earlier->traced_;
    }
}

const Traced* Case::traced() const {
    if (trace_ && !traced_) {
        traced_ = std::make_shared<Traced>(follow_critical_path(*trace_));
    }
    return traced_.get();
}

const WaitingLosses& Case::waiting() const {
    if (!waiting_) {
        waiting_ = has_waiting_ ? explain_waiting(*run_, traced(), thresholds()) : WaitingLosses{};
    }
    return *waiting_;
}

const analysis::Profile& Case::by_rank() const {
    if (!by_rank_) {
        by_rank_ = run_->source.read({.selection = {}, .by = {.rank = true}}).profile;
    }
    return *by_rank_;
}

const Account& Case::account_of(const Detector& detector) const {
    const auto known = accounts_.find(&detector);
    return known != accounts_.end() ? known->second
                                    : accounts_[&detector] = detector.account(*this);
}

} // namespace stepprof::diagnosis
