#include "analysis/contract/learning.hpp"

#include "analysis/contract/levels.hpp"
#include "analysis/signature/clustering.hpp"
#include "analysis/statistics/median.hpp"

#include <numbers>

namespace stepprof::contract {
namespace {

using signature::kIntrinsics;
using signature::kWork;
using signature::log_ratio;
using Observations = std::vector<const Observation*>;
using BySteps = std::map<std::int64_t, Observations>;

constexpr signature::ClusterOptions kKindsOfSteps{.widest = 0.15, .most_classes = 64};
constexpr double kLeastIntrinsicRadius = 0.05;
constexpr double kLeastChangeOfPace = 0.15;

/// Up to the next whole percent, which is how the file shows it.
double whole_percent(double fraction) {
    return std::ceil(100 * fraction - 1e-6) / 100;
}

std::vector<double> values_of(const Observations& members, std::size_t intrinsic) {
    std::vector<double> values;
    for (const Observation* member : members) {
        if (const std::optional<double>& value = member->intrinsics[intrinsic]) {
            values.push_back(*value);
        }
    }
    return values;
}

BySteps by_step(const Observations& members) {
    BySteps steps;
    for (const Observation* member : members) {
        steps[member->step].push_back(member);
    }
    return steps;
}

/// What the interval would have taken with the given work.
double time_for(const Observation& observation, double work) {
    return observation.work() > 0 && work > 0 ? observation.time * work / observation.work()
                                              : observation.time;
}

double usual_time(const Observations& members, double work) {
    std::vector<double> times;
    for (const Observation* member : members) {
        times.push_back(time_for(*member, work));
    }
    return analysis::median(std::move(times));
}

struct Draft {
    Stage stage;
    Observations members;
    double work = 0; ///< The members' mean.

    /// Of the members' times from the stage's.
    [[nodiscard]] std::vector<double> deviations() const {
        std::vector<double> ratios;
        ratios.reserve(members.size());
        for (const Observation* member : members) {
            ratios.push_back(log_ratio(time_for(*member, work), stage.time.centroid, kTimeGrain));
        }
        return ratios;
    }
};

/// The standard deviation of a time. A deviation from the median of a few values is too often 0, so
/// it comes from their differences.
double time_noise(const std::vector<Draft>& drafts) {
    std::vector<double> differences;
    for (const Draft& draft : drafts) {
        const std::vector<double> deviations = draft.deviations();
        for (std::size_t i = 1; i < deviations.size(); ++i) {
            differences.push_back(deviations[i] - deviations[i - 1]);
        }
    }
    return robust_deviation(std::move(differences)) / std::numbers::sqrt2;
}

/// A stage may have only a few intervals. It keeps a rate of its own as far as that differs from
/// the whole phase's by more than their noise.
void shrink_rates(std::vector<Draft>& drafts, double noise) {
    double work = 0;
    double time = 0;
    for (const Draft& draft : drafts) {
        const double weight = draft.work > 0 ? static_cast<double>(draft.members.size()) : 0;
        work += weight * draft.work;
        time += weight * draft.stage.time.centroid;
    }
    for (Draft& draft : drafts) {
        double& centroid = draft.stage.time.centroid;
        if (draft.work > 0 && centroid > 0) {
            const double common = draft.work / work * time;
            centroid =
                common * std::exp(shrunk(std::log(centroid / common), noise, draft.members.size()));
            draft.stage.rate = draft.work / centroid * kSecond;
        }
    }
}

class PhaseLearner {
public:
    PhaseLearner(Observations all, std::size_t runs) : all_{std::move(all)}, runs_{runs} {
        const BySteps steps = by_step(all_);
        range_ = {steps.begin()->first, steps.rbegin()->first};
        for (const Observations& kind : kinds()) {
            add_kind(kind);
        }
    }

    std::vector<Stage> stages(double tolerance) && {
        const double usual = time_noise(drafts_);
        shrink_rates(drafts_, usual);
        std::vector<Stage> stages;
        for (Draft& draft : drafts_) {
            Term& time = draft.stage.time;
            const double margin = std::exp(prediction_margin(draft.deviations(), usual, runs_));
            time.radius = std::max(tolerance, whole_percent(margin - 1));
            if (all_.size() > 1) {
                time.bounds = {std::max((time.centroid + kTimeGrain) / margin - kTimeGrain, 0.0),
                               (time.centroid + kTimeGrain) * margin - kTimeGrain};
            }
            stages.push_back(std::move(draft.stage));
        }
        for (std::size_t intrinsic = 0; intrinsic < kIntrinsics.size(); ++intrinsic) {
            add_terms(intrinsic, stages);
        }
        std::stable_sort(stages.begin(), stages.end(), [](const Stage& left, const Stage& right) {
            return left.steps.first < right.steps.first;
        });
        return stages;
    }

private:
    [[nodiscard]] std::vector<Observations> kinds() const {
        signature::Points points;
        for (const auto& [name, grain] : kIntrinsics) {
            points.metrics.push_back({.subject = std::string{name}, .grain = grain});
        }
        for (const Observation* observation : all_) {
            signature::Vector& row = points.rows.emplace_back();
            for (const std::optional<double>& value : observation->intrinsics) {
                row.push_back(value.value_or(0));
            }
        }
        std::vector<Observations> kinds;
        for (const signature::Class& found : signature::cluster(points, kKindsOfSteps)) {
            Observations& kind = kinds.emplace_back();
            for (const std::size_t member : found.members) {
                kind.push_back(all_[member]);
            }
        }
        return kinds;
    }

    void add_kind(const Observations& kind) {
        const double work = analysis::mean(values_of(kind, kWork));
        const BySteps steps = by_step(kind);
        std::vector<std::int64_t> numbers;
        std::vector<double> pace;
        for (const auto& [step, members] : steps) {
            numbers.push_back(step);
            pace.push_back(std::log(usual_time(members, work) + kTimeGrain));
        }
        // With under three runs, a step that is slow by itself may be an accident.
        const auto edges = level_edges(pace, runs_ < 3 ? 5 : 1, std::log1p(kLeastChangeOfPace));
        const Range reach = reach_of(numbers);
        for (std::size_t i = 1; i < edges.size(); ++i) {
            Observations members;
            for (std::size_t position = edges[i - 1]; position < edges[i]; ++position) {
                const Observations& more = steps.at(numbers[position]);
                members.insert(members.end(), more.begin(), more.end());
            }
            add_draft(std::move(members),
                      {i == 1 ? reach.first : numbers[edges[i - 1]],
                       i + 1 == edges.size() ? reach.last : numbers[edges[i]] - 1});
        }
    }

    /// A kind of step that keeps coming back, such as one that rebuilds a list, may come a little
    /// earlier or later in another run.
    [[nodiscard]] Range reach_of(const std::vector<std::int64_t>& numbers) const {
        constexpr std::size_t recurrent = 4;
        const auto distance = [](std::int64_t from, std::int64_t to) {
            return static_cast<std::uint64_t>(to) - static_cast<std::uint64_t>(from);
        };
        std::uint64_t gap = 0;
        for (std::size_t i = 1; i < numbers.size() && numbers.size() >= recurrent; ++i) {
            gap = std::max(gap, distance(numbers[i - 1], numbers[i]));
        }
        const bool scattered = gap > 1;
        return {scattered && distance(range_.first, numbers.front()) <= gap ? range_.first
                                                                            : numbers.front(),
                scattered && distance(numbers.back(), range_.last) <= gap ? range_.last
                                                                          : numbers.back()};
    }

    void add_draft(Observations members, Range steps) {
        Draft& draft = drafts_.emplace_back();
        Stage& stage = draft.stage;
        stage.phase = members.front()->phase;
        stage.steps = steps;
        stage.intervals = std::ssize(members);
        draft.work = analysis::mean(values_of(members, kWork));
        stage.time.centroid = usual_time(members, draft.work);
        std::vector<double> waits;
        for (const Observation* member : members) {
            waits.push_back(member->time > 0 ? member->waiting / member->time : 0);
        }
        stage.waiting = analysis::median(std::move(waits));
        draft.members = std::move(members);
    }

    /// How much an intrinsic differs between the runs at one step. A class is narrower than that
    /// where the clustering has cut through such noise.
    [[nodiscard]] double noise_of(std::size_t intrinsic) const {
        std::vector<double> differences;
        for (const auto& [step, members] : by_step(all_)) {
            const std::vector<double> values = values_of(members, intrinsic);
            for (std::size_t i = 1; i < values.size() && values.size() <= runs_; ++i) {
                differences.push_back(
                    log_ratio(values[i], values[i - 1], kIntrinsics[intrinsic].grain));
            }
        }
        return robust_deviation(std::move(differences));
    }

    /// `stages` are in the order of the drafts.
    void add_terms(std::size_t intrinsic, std::vector<Stage>& stages) const {
        const std::vector<double> everywhere = values_of(all_, intrinsic);
        const bool always_counted = intrinsic <= signature::kBytes;
        if (!always_counted && (everywhere.empty() || analysis::mean(everywhere) == 0)) {
            return;
        }
        const double noise = std::expm1(1.96 * noise_of(intrinsic));
        for (std::size_t i = 0; i < stages.size(); ++i) {
            std::vector<double> values = values_of(drafts_[i].members, intrinsic);
            if (values.empty()) {
                continue;
            }
            std::sort(values.begin(), values.end());
            const double centroid = analysis::mean(values);
            const double grain = kIntrinsics[intrinsic].grain;
            const double farthest =
                std::expm1(std::max(log_ratio(values.back(), centroid, grain),
                                    log_ratio(centroid, values.front(), grain)));
            const std::size_t tail = values.size() / 40;
            const Bounds bounds{values[tail], values[values.size() - 1 - tail]};
            stages[i].intrinsics[intrinsic] = {
                centroid, whole_percent(std::max({kLeastIntrinsicRadius, farthest, noise})),
                bounds.low < bounds.high ? std::optional{bounds} : std::nullopt};
        }
    }

    Observations all_;
    std::size_t runs_;
    Range range_;
    std::vector<Draft> drafts_;
};

} // namespace

std::vector<Stage> learn_stages(const std::vector<std::vector<Observation>>& runs,
                                double tolerance) {
    std::vector<std::string> order;
    std::map<std::string, Observations> phases;
    for (const std::vector<Observation>& run : runs) {
        for (const Observation& observation : run) {
            if (!phases.contains(observation.phase)) {
                order.push_back(observation.phase);
            }
            phases[observation.phase].push_back(&observation);
        }
    }
    std::vector<Stage> stages;
    for (const std::string& phase : order) {
        std::vector<Stage> more = PhaseLearner{phases[phase], runs.size()}.stages(tolerance);
        std::move(more.begin(), more.end(), std::back_inserter(stages));
    }
    return stages;
}

double usual_radius(const std::vector<Stage>& stages) {
    double sum = 0;
    double total = 0;
    for (const Stage& stage : stages) {
        const double time = static_cast<double>(stage.intervals) * stage.time.centroid;
        sum += time * stage.time.radius;
        total += time;
    }
    return total > 0 ? sum / total : 0;
}

} // namespace stepprof::contract
