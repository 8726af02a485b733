#include "analysis/diagnosis/live_search.hpp"

#include "analysis/query/profile.hpp"
#include "utils/base/filter.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::diagnosis {
namespace {

/// A search with all regions on looks this many windows back, to see what changes slowly.
constexpr std::int64_t kWindowsKept = 4;

/// Every so many searches begin with all regions on, to learn of those that are new.
constexpr std::int64_t kSearchesPerOutline = 8;

/// The first period is mostly start-up.
Nanoseconds length_of(const std::vector<model::Snapshot>& period) {
    const model::Process& process = period.front().processes.front();
    return process.index > 0 ? process.end - process.begin : 0;
}

/// What goes on with a finding that is there already is no news, unless it has doubled.
bool is_same_cause(const Finding& left, const Finding& right) {
    return left.fault == right.fault && left.component.path == right.component.path;
}

/// A region is on if it leads to one that is under test, or is a wait. One that is off gives its
/// time to its caller, so the callers of the regions under test account for all the rest.
std::set<std::string> regions_not_needed(const Experiment& experiment, const Totals& totals) {
    const auto in_workers = [&totals](PathId path) {
        return std::any_of(totals.threads.begin(), totals.threads.end(),
                           [path](const auto& thread) {
                               return thread.first.thread != 0 && thread.second[path].calls > 0;
                           });
    };
    std::set<std::string> off;
    std::set<Names> needed = experiment.regions;
    for (PathId path = 1; path < totals.size(); ++path) {
        if (totals.role(path) == Role::Work && !totals.paths[path].name.starts_with("omp ")) {
            off.insert(totals.paths[path].name);
        }
        // Threads show what they do only in regions, so their outermost ones stay on.
        if (in_workers(path) && !in_workers(totals.paths[path].parent)) {
            needed.insert(totals.paths.names(path));
        }
    }
    for (const Names& path : needed) {
        for (const std::string& name : path) {
            off.erase(name);
        }
    }
    return off;
}

} // namespace

LiveSearch::LiveSearch(const Catalogue& catalogue, std::string run, Selection selection,
                       Switch switch_regions)
    : catalogue_{catalogue}, source_{std::move(run), {.running = true}, {}, std::move(selection)},
      switch_{std::move(switch_regions)} {
    diagnosis_.policy = catalogue.knowledge().policy;
    diagnosis_.is_of_windows = true;
}

bool LiveSearch::offers(Experiment::Kind kind) const {
    return kind == Experiment::Kind::Window || kind == Experiment::Kind::Profile;
}

std::string LiveSearch::way_to(Experiment::Kind kind) const {
    return "Use a policy that is not live. " + Environment::way_to(kind);
}

const Totals* LiveSearch::outline() const {
    return outline_ ? &outline_->totals : nullptr;
}

void LiveSearch::instrument(const Experiment& experiment) {
    const bool needs_outline =
        experiment.regions.contains({}) && searches_ % kSearchesPerOutline == 0;
    std::set<std::string> off;
    if (outline_ && !needs_outline && !experiment.times_everything &&
        experiment.kind == Experiment::Kind::Window) {
        off = regions_not_needed(experiment, outline_->totals);
    }
    std::set<std::string> on;
    std::set_difference(off_.begin(), off_.end(), off.begin(), off.end(),
                        std::inserter(on, on.end()));
    std::set<std::string> newly_off;
    std::set_difference(off.begin(), off.end(), off_.begin(), off_.end(),
                        std::inserter(newly_off, newly_off.end()));
    if (off != off_ && switch_(on, newly_off)) {
        off_ = std::move(off);
        switched_unix_ = unix_now();
        periods_.clear();
        fresh_ = 0;
    }
}

bool LiveSearch::is_full() const {
    const Knowledge& knowledge = catalogue_.knowledge();
    Time length = 0;
    for (auto period = periods_.end() - fresh_; period != periods_.end(); ++period) {
        length += static_cast<Time>(length_of(*period));
    }
    // In a shorter window, a fault of the least share would be under the least time.
    return fresh_ >= knowledge.window &&
           length * knowledge.thresholds.recoverable >= knowledge.thresholds.least_time;
}

std::shared_ptr<const Observation> LiveSearch::close_window() {
    const bool looks_back = catalogue_.knowledge().search == Search::Exhaustive;
    const std::int64_t kept =
        std::max(fresh_, catalogue_.knowledge().window) * (looks_back ? kWindowsKept : 1);
    periods_.erase(periods_.begin(),
                   periods_.end() - std::min<std::int64_t>(kept, std::ssize(periods_)));
    fresh_ = 0;
    Source source = source_;
    source.for_each =
        [periods = std::make_shared<std::deque<Snapshots>>(periods_)](const Source::Visit& visit) {
            for (const Snapshots& period : *periods) {
                std::for_each(period.begin(), period.end(), visit);
            }
            return std::vector<std::string>{};
        };
    latest_ = observe(std::move(source), catalogue_.knowledge().waits);
    outline_ = off_.empty() ? latest_ : outline_;
    return latest_;
}

std::optional<Results> LiveSearch::perform(const Experiment& experiment) {
    if (is_over_) {
        // The search goes on as far as the regions that were on at the end allow.
        const auto last = fresh_ > 0 && (is_full() || !latest_) ? close_window() : latest_;
        return last ? Results{.run = last} : Results{.obstacle = "the run has published nothing"};
    }
    if (std::exchange(instrumented_, &experiment) != &experiment) {
        instrument(experiment);
    }
    return is_full() ? std::optional{Results{.run = close_window()}} : std::nullopt;
}

std::vector<Finding> LiveSearch::take_conclusion(Diagnosis latest) {
    std::vector<Finding> found = std::move(diagnosis_.findings);
    std::vector<Finding> news;
    standing_.clear();
    for (Finding& finding : latest.findings) {
        standing_.insert(finding.fault);
        const auto known = std::find_if(found.begin(), found.end(), [&finding](const Finding& one) {
            return is_same_cause(one, finding);
        });
        if (known == found.end()) {
            news.push_back(finding);
            found.push_back(std::move(finding));
        } else {
            if (finding.share().value_or(0) > 2 * known->share().value_or(0)) {
                news.push_back(finding);
            }
            *known = std::move(finding);
        }
    }
    std::stable_sort(found.begin(), found.end(), [](const Finding& left, const Finding& right) {
        return left.share().value_or(-1) > right.share().value_or(-1);
    });
    // The trace of a search that has found something new says more than that of a later one.
    if (news.empty() && !found.empty()) {
        latest.moves = std::move(diagnosis_.moves);
    }
    diagnosis_ = std::move(latest);
    diagnosis_.findings = std::move(found);
    return news;
}

std::vector<Finding> LiveSearch::search() {
    if (!solver_) {
        solver_.emplace(catalogue_, static_cast<Environment&>(*this), standing_);
        instrumented_ = nullptr;
    }
    if (!solver_->solve()) {
        return {};
    }
    Diagnosis latest = conclude(*solver_);
    // With regions off, a caller seems to have all their time.
    if (latest_ != outline_) {
        latest.hotspots = diagnosis_.hotspots;
    }
    solver_.reset();
    ++searches_;
    return take_conclusion(std::move(latest));
}

std::vector<Finding> LiveSearch::add(const analysis::Period& period) {
    // A period that was under way at a switch has regions for only a part of its time.
    const bool is_usable = std::all_of(
        period.snapshots.begin(), period.snapshots.end(), [this](const model::Snapshot& part) {
            return std::all_of(
                part.processes.begin(), part.processes.end(), [&](const model::Process& process) {
                    return part.header.started_unix + process.begin - part.header.clock_offset >=
                               switched_unix_ &&
                           analysis::selects(source_.selection, process);
                });
        });
    if (is_usable && !period.snapshots.empty()) {
        periods_.push_back(period.snapshots);
        ++fresh_;
    }
    return search();
}

std::vector<Finding> LiveSearch::finish(const analysis::Listing& listing) {
    is_over_ = true;
    std::vector<Finding> news;
    // With regions off, the last window could only lead the search to a caller of the cause.
    if (off_.empty() && (latest_ == outline_ || is_full()) &&
        (fresh_ > 0 || searches_ == 0 || solver_)) {
        news = search();
    }
    diagnosis_.run = source_.name;
    diagnosis_.is_running = listing.running;
    return news;
}

} // namespace stepprof::diagnosis
