#include "analysis/trace/bars.hpp"

#include <utility>

namespace stepprof::trace {

void BarBuilder::add(Nanoseconds from, Nanoseconds to, Activity activity) {
    if (!slots_) {
        return extend(to - from, activity);
    }
    slots_->spread(from, to, [&](std::size_t slot, Nanoseconds overlap) {
        in_slot_[activity] += overlap;
        filled_ += overlap;
        if (filled_ == slots_->length_of(slot)) {
            close_slot();
        }
    });
}

void BarBuilder::close_slot() {
    for (auto& [activity, time] : in_slot_) {
        time = owed_[activity] += time;
    }
    const auto less_owed = [](const auto& left, const auto& right) {
        return left.second < right.second;
    };
    const Activity shown = std::max_element(in_slot_.begin(), in_slot_.end(), less_owed)->first;
    owed_[shown] -= filled_;
    extend(std::exchange(filled_, 0), shown);
    in_slot_.clear();
}

void BarBuilder::extend(Nanoseconds duration, Activity activity) {
    if (bars_.empty() || bars_.back().activity != activity) {
        bars_.push_back({0, activity});
    }
    bars_.back().duration += duration;
}

std::size_t fair_share(std::vector<std::size_t> needs, std::size_t total) {
    std::sort(needs.begin(), needs.end());
    std::size_t left = total;
    for (std::size_t served = 0; served < needs.size(); ++served) {
        if (const std::size_t share = left / (needs.size() - served); needs[served] > share) {
            return share;
        }
        left -= needs[served];
    }
    return total;
}

} // namespace stepprof::trace
