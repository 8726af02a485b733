#include "analysis/diagnosis/solver.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

Task diagnosis_of(Hypothesis& hypothesis) {
    return {.hypothesis = &hypothesis,
            .text = "diagnose(" + hypothesis.label() + "=\"" + hypothesis.description() + "\")",
            .goal = "diagnose",
            .is_independent = true};
}

/// Later kinds are planned from the results of earlier ones.
int stage_of(Experiment::Kind kind) {
    using Kind = Experiment::Kind;
    if (kind == Kind::Perturbation) {
        return 2;
    }
    return kind == Kind::Speedup || kind == Kind::Trace ? 1 : 0;
}

void add_moves(const Task& task, int depth, std::vector<Move>& moves) {
    if (task.text.empty()) {
        return;
    }
    const bool is_goal = !task.goal.empty();
    const bool has_failed = is_goal && (task.attempts.empty() || task.attempts.back().has_failed);
    moves.push_back({is_goal ? Move::Kind::Goal : Move::Kind::Action, depth, task.text,
                     task.is_done && !has_failed, task.outcome});
    for (const Method* method : task.proposed) {
        const auto attempt =
            std::find_if(task.attempts.begin(), task.attempts.end(),
                         [method](const Task::Attempt& one) { return one.method == method; });
        const bool is_tried = attempt != task.attempts.end();
        moves.push_back({Move::Kind::Method, depth + 1, method->name, is_tried,
                         is_tried && attempt->has_failed ? "to no avail" : ""});
        if (is_tried) {
            for (const Task& part : attempt->tasks) {
                add_moves(part, depth + 2, moves);
            }
        }
    }
}

} // namespace

void Body::post(const std::string& goal, bool is_independent) {
    attempt_.tasks.push_back({.hypothesis = &hypothesis,
                              .text = goal + "(" + hypothesis.label() + ")",
                              .goal = goal,
                              .is_independent = is_independent});
}

void Body::diagnose(Hypothesis& narrower) {
    attempt_.tasks.push_back(diagnosis_of(narrower));
}

void Body::act(std::string text, Action action) {
    attempt_.tasks.push_back(
        {.hypothesis = &hypothesis, .text = std::move(text), .action = std::move(action)});
}

void Body::await(Experiment::Kind kind) {
    attempt_.tasks.push_back(
        {.hypothesis = &hypothesis,
         .text = "run_" + std::string{word_for(kind)} + "(" + hypothesis.label() + ")",
         .awaited = kind});
}

Solver::Solver(const Catalogue& catalogue, Environment& environment, std::set<std::string> standing)
    : catalogue_{catalogue}, environment_{environment}, standing_{std::move(standing)} {
    // The search starts from the key component that holds all the others, if there is one.
    const std::vector<Names>& keys = knowledge().keys;
    const auto outermost = std::find_if(keys.begin(), keys.end(), [&keys](const Names& key) {
        return std::all_of(keys.begin(), keys.end(), [&key](const Names& other) {
            return other.size() >= key.size() && std::equal(key.begin(), key.end(), other.begin());
        });
    });
    root_ = diagnosis_of(propose({outermost != keys.end() ? *outermost : Names{}}));
}

Hypothesis& Solver::propose(Component component, const Detector* detector) {
    const std::vector<Names>& keys = knowledge().keys;
    const bool is_key = detector == nullptr && component.without.empty() &&
                        std::find(keys.begin(), keys.end(), component.path) != keys.end();
    hypotheses_.push_back({static_cast<int>(hypotheses_.size()),
                           detector != nullptr ? detector->fault : std::string{kUnspecified},
                           std::move(component), detector, is_key});
    return hypotheses_.back();
}

Experiment& Solver::create(Experiment::Kind kind) {
    const auto earlier = std::count_if(experiments_.begin(), experiments_.end(),
                                       [kind](const Experiment& one) { return one.kind == kind; });
    experiments_.push_back(
        {.kind = kind, .number = static_cast<int>(earlier) + 1, .counters = catalogue_.counters()});
    return experiments_.back();
}

/// A window or a perturbation has only what was asked of it. The other kinds record everything.
bool Solver::can_extend(Experiment::Kind kind) const {
    const bool is_selective =
        kind == Experiment::Kind::Window || kind == Experiment::Kind::Perturbation;
    return std::any_of(experiments_.begin(), experiments_.end(), [&](const Experiment& one) {
        return one.kind == kind && (!one.results || !is_selective);
    });
}

Experiment& Solver::latest(Experiment::Kind kind) {
    return *std::find_if(experiments_.rbegin(), experiments_.rend(),
                         [kind](const Experiment& one) { return one.kind == kind; });
}

Time Solver::least_cost(const Detector& detector, const Case& evidence) const {
    const Thresholds& thresholds = knowledge().thresholds;
    const Time usual = std::max(thresholds.recoverable * evidence.elapsed(), thresholds.least_time);
    const double eased = standing_.contains(detector.fault) ? 1 - thresholds.hysteresis : 1;
    return std::max(detector.at_any_cost ? 0 : usual * eased, std::numeric_limits<Time>::min());
}

bool Solver::advance(Task::Attempt& attempt, Hypothesis& hypothesis) {
    bool all_done = true;
    for (Task& task : attempt.tasks) {
        if (task.is_done) {
            continue;
        }
        if (is_halted_ || (!all_done && !task.is_independent)) {
            return false;
        }
        if (task.action) {
            Body body{*this, hypothesis, attempt, task.outcome};
            task.action(body);
            task.is_done = true;
        } else if (task.awaited) {
            Experiment& experiment = *hypothesis.experiments.at(*task.awaited);
            is_halted_ = !knowledge().plans_first && !perform(experiment);
            task.is_done = experiment.results.has_value();
            task.outcome = experiment.results ? experiment.results->obstacle.value_or("") : "";
        } else {
            task.is_done = advance_goal(task);
        }
        all_done &= task.is_done;
    }
    return all_done;
}

bool Solver::advance_goal(Task& task) {
    Hypothesis& hypothesis = *task.hypothesis;
    const bool descends = task.goal == "refine" && knowledge().search == Search::DepthFirst;
    if (task.attempts.empty()) {
        if (descends && is_descending_) {
            return false;
        }
        task.proposed = catalogue_.proposals(task.goal, *this, hypothesis);
    }
    for (;;) {
        if (!task.attempts.empty()) {
            if (!advance(task.attempts.back(), hypothesis)) {
                is_descending_ |= descends;
                return false;
            }
            if (!task.attempts.back().has_failed) {
                return true;
            }
        }
        std::vector<const Method*> untried = task.proposed;
        for (const Task::Attempt& attempt : task.attempts) {
            std::erase(untried, attempt.method);
        }
        if (untried.empty()) {
            return true;
        }
        Task::Attempt& attempt = task.attempts.emplace_back();
        attempt.method = catalogue_.choose(untried, hypothesis);
        Body body{*this, hypothesis, attempt, task.outcome};
        attempt.method->start(body);
    }
}

bool Solver::perform(Experiment& experiment) {
    if (!experiment.results) {
        experiment.results = environment_.perform(experiment);
        if (experiment.results && !experiment.results->obstacle &&
            (experiment.results->run || (known_ && experiment.results->trace))) {
            known_ = std::make_shared<Case>(known_.get(), *experiment.results, knowledge(),
                                            environment_.scales_weakly());
        }
    }
    return experiment.results.has_value();
}

bool Solver::perform_next() {
    int stage = std::numeric_limits<int>::max();
    for (const Experiment& experiment : experiments_) {
        stage = experiment.results ? stage : std::min(stage, stage_of(experiment.kind));
    }
    return stage != std::numeric_limits<int>::max() &&
           std::all_of(experiments_.begin(), experiments_.end(), [&](Experiment& experiment) {
               return stage_of(experiment.kind) != stage || perform(experiment);
           });
}

bool Solver::solve() {
    while (!root_.is_done) {
        is_descending_ = is_halted_ = false;
        root_.is_done = advance_goal(root_);
        if (!root_.is_done && (is_halted_ || !perform_next())) {
            return false;
        }
    }
    return true;
}

std::vector<Move> Solver::moves() const {
    std::vector<Move> moves;
    add_moves(root_, 0, moves);
    return moves;
}

} // namespace stepprof::diagnosis
