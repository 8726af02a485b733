#include "analysis/signature/classes.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::signature {
namespace {

// Steps often drift with no gap between them, and so may the load of ranks. A representative then
// stands for its class only if that is cut, at a radius of so many tolerances.
constexpr double kWidestSteps = 3;
constexpr double kWidestRanks = 10;

ClusterOptions for_ranks(double tolerance) {
    return {.tolerance = tolerance, .widest = kWidestRanks * tolerance};
}

Source with_regions(Source source) {
    source.by_region = true;
    return source;
}

std::pair<std::vector<Rank>, std::vector<Signature>> unzipped(const RankSignatures& sums) {
    std::pair<std::vector<Rank>, std::vector<Signature>> lists;
    for (const auto& [rank, signature] : sums) {
        lists.first.push_back(rank);
        lists.second.push_back(signature);
    }
    return lists;
}

Classification classify(const Points& points, const ClusterOptions& options) {
    return {points, cluster(points, options), relevance_of(points, options.tolerance)};
}

} // namespace

ClassesBuilder::ClassesBuilder(ClassQuery query) : reader_{with_regions(query.source)} {
    result_.query = std::move(query);
}

void ClassesBuilder::add(const model::Snapshot& snapshot) {
    result_.query.with_times |= !snapshot.measured.calls;
    for (Interval& interval : reader_.add(snapshot)) {
        add_interval(std::move(interval));
    }
}

Points ClassesBuilder::points(const std::vector<Signature>& signatures, std::size_t steps) const {
    return points_of(signatures, static_cast<double>(std::max<std::size_t>(steps, 1)),
                     reader_.regions(), result_.query.with_times);
}

void ClassesBuilder::add_interval(Interval interval) {
    add_ranks(totals_, interval.ranks);
    if (!interval.dumped) {
        return;
    }
    if (step_ && step_->step == interval.step) {
        add_ranks(step_->ranks, interval.ranks);
        step_->merged |= interval.merged;
    } else {
        close_step();
        step_ = std::move(interval);
        ++result_.steps;
    }
}

void ClassesBuilder::close_step() {
    if (!step_ || step_->merged) {
        return;
    }
    const std::size_t length = result_.query.window;
    recent_.push_back(std::move(*step_));
    if (recent_.size() > length) {
        recent_.pop_front();
    }
    ++whole_steps_;
    if (whole_steps_ < length ||
        (whole_steps_ - length) % result_.query.increment.value_or(length) != 0) {
        return;
    }
    RankSignatures sums;
    for (const Interval& step : recent_) {
        add_ranks(sums, step.ranks);
    }
    result_.windows.push_back({recent_.front().phase, recent_.front().step, recent_.back().step});
    window_sums_.push_back(mean_over_ranks(sums));
    if (result_.query.with_epochs) {
        follow_ranks(result_.windows.back(), sums);
    }
}

void ClassesBuilder::follow_ranks(const Window& window, const RankSignatures& sums) {
    const double tolerance = result_.query.tolerance;
    const auto [ranks, signatures] = unzipped(sums);
    const Points now = points(signatures, result_.query.window);
    const auto error =
        ranks == grouped_ranks_ ? std::optional{clustering_error(now, groups_)} : std::nullopt;

    // The error is a mean, in which one rank of thousands is lost, so the limit falls with their
    // number: it is what a single rank adds that is off by twice the tolerance.
    const double one_rank = 2 * tolerance / std::sqrt(static_cast<double>(ranks.size()));
    if (!error || *error > 1.5 * settled_error_ + one_rank) {
        std::vector<Members> groups;
        Epoch epoch{window, {}, error, 0};
        for (const Class& found : cluster(now, for_ranks(tolerance))) {
            groups.push_back(found.members);
            std::vector<Rank>& members = epoch.classes.emplace_back();
            for (const std::size_t member : found.members) {
                members.push_back(ranks[member]);
            }
        }
        epoch.error = settled_error_ = clustering_error(now, groups);
        if (!error || groups != groups_) {
            result_.epochs.push_back(std::move(epoch));
        }
        grouped_ranks_ = ranks;
        groups_ = std::move(groups);
    }
    result_.epochs.back().span.last_step = window.last_step;
}

RunClasses ClassesBuilder::finish() && {
    for (Interval& interval : reader_.flush()) {
        add_interval(std::move(interval));
    }
    close_step();
    if (totals_.empty()) {
        return std::move(result_);
    }
    reader_.require_work();
    result_.work = reader_.work();
    result_.values = reader_.values();

    const double tolerance = result_.query.tolerance;
    auto [ranks, signatures] = unzipped(totals_);
    result_.ranks = std::move(ranks);
    result_.of_ranks =
        classify(points(signatures, static_cast<std::size_t>(result_.steps)), for_ranks(tolerance));
    if (!window_sums_.empty()) {
        result_.of_windows = classify(points(window_sums_, result_.query.window),
                                      {.tolerance = tolerance, .widest = kWidestSteps * tolerance});
    }
    return std::move(result_);
}

} // namespace stepprof::signature
