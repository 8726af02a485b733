// The calls of regions that are switched off.
//
// Such a call has a frame, so that its end finds it whatever has been switched meanwhile. The frame
// has the node and the path of the one below, and so leaves no mark on the profile or the trace.

#include "libprof/core/names.hpp"
#include "libprof/core/recorder.hpp"

namespace stepprof::runtime {

bool Recorder::is_switched_off(NameId region) const noexcept {
    return header_.switched.get() != 0 && settings_.names != nullptr &&
           settings_.names->is_switched_off(region);
}

bool Recorder::try_skip(Token token) noexcept {
    if (skips_.empty() || is_busy()) {
        return false;
    }
    const Event event{tree_.slot()};
    const Skip* skip = skips_.find({token});
    if (skip == nullptr || skip->epoch != epoch_.load(std::memory_order_relaxed) ||
        has_to_rejoin(*top_) || is_too_deep() || !folded_.empty()) {
        return false;
    }
    push_skipped(event, token, skip->region);
    return true;
}

void Recorder::skip(Token token, NameId region) noexcept {
    const Event event{tree_.slot()};
    follow_epoch(event);
    rejoin_team(event);
    if (is_too_deep() || !folded_.empty()) {
        folded_.open(region);
        return choose_path();
    }
    // The region may have been switched on since the caller looked, and before this epoch.
    const arena::Epoch epoch = is_switched_off(region) ? seen_epoch_ : arena::kNoEpoch;
    if (Skip* known = skips_.find({token})) {
        known->epoch = epoch;
    } else if (skips_.reserve()) {
        skips_.insert({{token}, epoch, region});
    }
    push_skipped(event, token, region);
}

void Recorder::push_skipped(const Event& /*event*/, Token token, NameId region) noexcept {
    top_ = top_->prepare_next(top_->node, top_->node_index, mark_of(token, Timing::None),
                              top_->index.get(), region);
}

/// A call takes the usual path if its node is in the current generation, and the open ones are.
void Recorder::bar_switched_off() noexcept {
    for (const Frame* frame = bottom_ + 1; frame <= top_; ++frame) {
        if (is_switched_off(frame->region.get())) {
            tree_.bar(frame[-1].index.get(), frame->region.get());
        }
    }
}

} // namespace stepprof::runtime
