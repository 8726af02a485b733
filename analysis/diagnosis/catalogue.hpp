#pragma once

// The methods, indexed by the goal that each reaches. Each file in methods/ defines a function
// add_<its name>, which the build finds and calls, so a new method is one new file.

#include "analysis/diagnosis/detector.hpp"
#include "analysis/diagnosis/hypothesis.hpp"

#include <deque>

namespace stepprof::diagnosis {

class Body;
class Solver;

struct Method {
    std::string name;
    std::string goal;
    std::function<bool(const Solver&, const Hypothesis&)> applies;

    /// Lays out its subgoals and actions, which the solver then works through.
    std::function<void(Body&)> start;
};

class Catalogue {
public:
    /// With the user's hypotheses and expectations. Throws an Error if one of those is bad, or a
    /// control rule names a goal, fault or method that there is not.
    explicit Catalogue(const Knowledge& knowledge);
    Catalogue(const Catalogue&) = delete;
    Catalogue& operator=(const Catalogue&) = delete;
    ~Catalogue() = default;

    void add(Method method);
    void add(Detector detector);

    /// Asks for counters in the profile.
    void need_counters(const std::set<std::string>& counters);

    [[nodiscard]] const Knowledge& knowledge() const { return knowledge_; }
    [[nodiscard]] const std::deque<Detector>& detectors() const { return detectors_; }
    [[nodiscard]] const std::set<std::string>& counters() const { return counters_; }

    /// Those of a goal that apply and that no rule forbids, in the catalogue's order.
    [[nodiscard]] std::vector<const Method*>
    proposals(const std::string& goal, const Solver& solver, const Hypothesis& hypothesis) const;

    /// The one that the first fitting rule asks for, or else the first. There is at least one.
    [[nodiscard]] const Method* choose(const std::vector<const Method*>& among,
                                       const Hypothesis& hypothesis) const;

private:
    void check(const ControlRule& rule) const;

    const Knowledge& knowledge_;
    std::deque<Method> methods_;
    std::deque<Detector> detectors_;
    std::set<std::string> counters_;
};

#define STEPPROF_METHODS(file) void add_##file(Catalogue& catalogue);
#include "methods.inc"
#undef STEPPROF_METHODS

} // namespace stepprof::diagnosis
