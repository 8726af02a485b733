#include "analysis/diagnosis/evidence/course.hpp"

#include "analysis/query/profile.hpp"
#include "utils/base/units.hpp"

#include <algorithm>

namespace stepprof::diagnosis {

double weight_of(const Crew& crew, const Totals& totals) {
    return crew.of_threads ? ratio(1, totals.ranks) : 1;
}

CourseBuilder::CourseBuilder(const Totals& totals, const std::vector<Crew>& crews,
                             Selection selection)
    : totals_{totals}, crews_{crews}, selection_{std::move(selection)}, paths_{totals.paths},
      head_starts_{totals.head_starts} {
    constexpr double least_share = 0.01;
    course_.excesses.resize(crews.size());
    for (const Crew& crew : crews) {
        course_.busy.emplace_back(crew.members.size());
    }
    for (PathId path = 0; path < totals.size(); ++path) {
        if (totals.role(path) != Role::StartUp &&
            ratio(totals.most_in(path), totals.elapsed) >= least_share) {
            watched_[path].threads = std::count_if(
                totals.threads.begin(), totals.threads.end(), [path](const auto& one) {
                    return one.second[path].is_present() &&
                           (path != model::kEmptyPath || one.first.thread == 0);
                });
        }
    }
}

void CourseBuilder::add(const model::Snapshot& snapshot) {
    std::set<model::ProcessKey> selected;
    for (const model::Process& process : snapshot.processes) {
        const auto first = totals_.threads.lower_bound({process.key, 0});
        if (first == totals_.threads.end() || first->first.owner != process.key ||
            !analysis::selects(selection_, process)) {
            continue;
        }
        if (selected.empty() && process.index != index_) {
            close_period();
            index_ = process.index;
        }
        selected.insert(process.key);
        merged_ |= process.first_index != process.index;
        if (!step_ && process.ending == model::Ending::Dump) {
            step_ = {process.phase, process.step};
        }
    }
    const std::vector<PathId> ids = paths_.adopt(snapshot.paths);
    for (const model::Sample& sample : snapshot.samples) {
        // A live run may have gained a path since its totals were read.
        if (selected.contains(sample.key.owner) && at_path(ids, sample.path) < totals_.size()) {
            costs_[totals_.seat_of(sample.key)].add(at_path(ids, sample.path), sample);
        }
    }
}

void CourseBuilder::close_period() {
    for (auto& [key, costs] : costs_) {
        const auto whole = totals_.threads.find(key);
        costs.timer_cost = whole != totals_.threads.end() ? whole->second.timer_cost : 0;
        if (const auto start = head_starts_.find(key); start != head_starts_.end()) {
            const Nanoseconds part = std::min(start->second, costs.paths.front().time);
            start->second -= part;
            costs.paths.front().time -= part;
        }
    }
    std::map<PathId, Time> losses;
    for (std::size_t i = 0; i < crews_.size() && !costs_.empty(); ++i) {
        const Loads loads = loads_of(crews_[i], costs_, totals_);
        for (std::size_t member = 0; member < loads.work.size(); ++member) {
            course_.busy[i][member] += loads.sum(member);
        }
        for (const auto& [path, excess] : weigh(crews_[i], loads)) {
            course_.excesses[i][path].add(excess);
            losses[path] += (excess.most - excess.mean) * weight_of(crews_[i], totals_);
        }
    }
    if (step_ && !merged_) {
        add_step(*step_, losses);
    }
    step_.reset();
    merged_ = false;
    costs_.clear();
}

void CourseBuilder::add_step(Step step, const std::map<PathId, Time>& losses) {
    for (const auto& [key, costs] : costs_) {
        Time elapsed = 0;
        for (PathId path = 0; path < std::ssize(costs.paths) && key.thread == 0; ++path) {
            const auto time = static_cast<Time>(costs[path].time);
            elapsed += totals_.role(path) != Role::StartUp ? time : 0;
            step.waiting += totals_.role(path) == Role::Mpi ? time / totals_.ranks : 0;
        }
        step.elapsed = std::max(step.elapsed, elapsed);
    }
    const auto position = static_cast<double>(course_.steps.size());
    for (auto& [path, watched] : watched_) {
        Point& point = course_.points[path].emplace_back();
        for (const auto& [key, costs] : costs_) {
            const auto time = static_cast<Time>(costs[path].time);
            if (time > 0 && (path != model::kEmptyPath || key.thread == 0)) {
                point.most = std::max(point.most, static_cast<float>(time));
                point.mean += static_cast<float>(time * ratio(1, watched.threads));
                watched.moments[key].first += time;
                watched.moments[key].second += time * position;
            }
        }
        if (const auto loss = losses.find(path); loss != losses.end()) {
            point.loss = static_cast<float>(loss->second);
        }
        watched.steps += point.most > 0 ? 1 : 0;
        watched.positions += point.most > 0 ? position : 0;
    }
    course_.steps.push_back(std::move(step));
}

Course CourseBuilder::finish() && {
    close_period();
    for (const auto& [path, watched] : watched_) {
        for (const auto& [key, moments] : watched.moments) {
            course_.drift[path][key] =
                moments.second - moments.first * watched.positions / watched.steps;
        }
    }
    return std::move(course_);
}

} // namespace stepprof::diagnosis
