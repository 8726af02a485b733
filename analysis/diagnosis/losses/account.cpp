#include "analysis/diagnosis/losses/account.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

template <class Wanted>
Time time_where(const std::vector<Charge>& charges, Wanted wanted) {
    Time time = 0;
    for (const Charge& charge : charges) {
        time += wanted(charge) ? charge.time : 0;
    }
    return time;
}

} // namespace

void Account::charge(const Charge& whole, const std::map<ThreadKey, double>& weights) {
    double all = 0;
    for (const auto& [worker, weight] : weights) {
        all += std::max(weight, 0.0);
    }
    for (const auto& [worker, weight] : weights) {
        if (weight > 0 && whole.time > 0) {
            Charge& part = charges.emplace_back(whole);
            part.worker = worker;
            part.time = whole.time * weight / all;
        }
    }
}

Time Account::time() const {
    return time_where(charges, [](const Charge& /*charge*/) { return true; });
}

std::vector<std::pair<PathId, Time>> Account::by_path() const {
    std::map<PathId, Time> sums;
    for (const Charge& charge : charges) {
        sums[charge.path] += charge.time;
    }
    std::vector<std::pair<PathId, Time>> paths{sums.begin(), sums.end()};
    std::stable_sort(paths.begin(), paths.end(), [](const auto& left, const auto& right) {
        return left.second > right.second;
    });
    return paths;
}

double Account::share_of(Manner manner) const {
    const Time part =
        time_where(charges, [manner](const Charge& charge) { return charge.manner == manner; });
    return part > 0 ? part / time() : 0;
}

bool Account::is_inferred() const {
    return 2 * time_where(charges, [](const Charge& charge) { return charge.is_inferred; }) >
           time();
}

} // namespace stepprof::diagnosis
