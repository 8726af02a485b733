#pragma once

// The engine. For each goal it takes a method from the catalogue, as the control rules say, and
// works through that method's subgoals and actions. What has to wait for an experiment is put off
// while anything else can go on, which lets measurements share their runs.

#include "analysis/diagnosis/catalogue.hpp"

#include <list>

namespace stepprof::diagnosis {

/// A subgoal or an action of a method's body.
struct Task {
    /// A method that has been tried for a goal.
    struct Attempt {
        const Method* method = nullptr;
        std::list<Task> tasks = {};
        bool has_failed = false;
    };

    Hypothesis* hypothesis = nullptr;
    std::string text = {}; ///< For the trace, which leaves out an action that has none.
    std::string goal = {};
    std::function<void(Body&)> action = {};
    std::optional<Experiment::Kind> awaited = {};
    bool is_independent = false; ///< It need not wait for the tasks before it.

    bool is_done = false;
    std::string outcome = {};
    std::vector<const Method*> proposed = {};
    std::list<Attempt> attempts = {};
};

/// How a method adds to its own body, at its start or from one of its actions.
class Body {
public:
    using Action = std::function<void(Body&)>;

    Body(Solver& engine, Hypothesis& subject, Task::Attempt& attempt, std::string& outcome)
        : solver{engine}, hypothesis{subject}, attempt_{attempt}, outcome_{outcome} {}

    /// A subgoal about the method's own hypothesis.
    void post(const std::string& goal, bool is_independent = false);

    /// The goal of diagnosing a new hypothesis, beside any others that are posted so.
    void diagnose(Hypothesis& narrower);

    void act(std::string text, Action action);
    void then(Action action) { act("", std::move(action)); }

    /// Waits for the results of the hypothesis's experiment of that kind.
    void await(Experiment::Kind kind);

    /// For the trace.
    void report(std::string outcome) { outcome_ = std::move(outcome); }

    /// The goal goes to the next method.
    void give_up() { attempt_.has_failed = true; }

    Solver& solver;
    Hypothesis& hypothesis;

private:
    Task::Attempt& attempt_;
    std::string& outcome_;
};

class Solver {
public:
    /// `standing` are the faults that the search before this one has found, in a live run.
    Solver(const Catalogue& catalogue, Environment& environment,
           std::set<std::string> standing = {});

    /// Returns false if it has to wait for the environment; it then goes on with the next call.
    bool solve();

    [[nodiscard]] std::vector<Move> moves() const;

    // The rest is the database, for the methods.

    [[nodiscard]] const Catalogue& catalogue() const { return catalogue_; }
    [[nodiscard]] const Knowledge& knowledge() const { return catalogue_.knowledge(); }
    [[nodiscard]] const Environment& environment() const { return environment_; }
    [[nodiscard]] const std::deque<Hypothesis>& hypotheses() const { return hypotheses_; }
    [[nodiscard]] const std::deque<Experiment>& experiments() const { return experiments_; }

    /// All that is known so far. Null until there is a run.
    [[nodiscard]] const std::shared_ptr<const Case>& known() const { return known_; }

    Hypothesis& propose(Component component, const Detector* detector = nullptr);
    Experiment& create(Experiment::Kind kind);

    /// The latest experiment of a kind, if it can still give what a further hypothesis needs.
    [[nodiscard]] bool can_extend(Experiment::Kind kind) const;
    Experiment& latest(Experiment::Kind kind);

    /// What a fault has to cost to count.
    [[nodiscard]] Time least_cost(const Detector& detector, const Case& evidence) const;

private:
    // These return whether the work is done.
    bool advance(Task::Attempt& attempt, Hypothesis& hypothesis);
    bool advance_goal(Task& task);
    bool perform_next();
    bool perform(Experiment& experiment);

    const Catalogue& catalogue_;
    Environment& environment_;
    std::set<std::string> standing_;
    std::deque<Hypothesis> hypotheses_;
    std::deque<Experiment> experiments_;
    std::shared_ptr<const Case> known_;
    Task root_;
    /// In this pass, a refinement has had to wait. A depth-first search then starts no other.
    bool is_descending_ = false;
    bool is_halted_ = false; ///< An experiment that could not be put off is not ready.
};

} // namespace stepprof::diagnosis
