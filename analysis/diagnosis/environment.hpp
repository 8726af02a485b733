#pragma once

// All that the methods know of where data comes from. An environment may launch the program, follow
// a live run, or only hand out what is stored.

#include "analysis/diagnosis/evidence/observation.hpp"
#include "analysis/trace/trace.hpp"

namespace stepprof::diagnosis {

/// A region that a perturbation delays.
struct Factor {
    std::string region;
    std::vector<Rank> ranks;
    Nanoseconds per_call = 0;
};

/// What has come of an experiment. Each kind fills in its own members.
struct Results {
    struct Trial {
        Nanoseconds elapsed = 0;
        std::map<std::string, Time> delayed; ///< As in Totals.
    };

    std::shared_ptr<const Observation> run = {}; ///< Of a speedup, that with the most workers.
    std::vector<analysis::Reading> series = {};
    std::shared_ptr<const trace::Trace> trace = {};
    std::vector<Trial> trials = {};           ///< In the order of the design.
    std::vector<std::string> runs = {};       ///< As a command would be given them.
    std::optional<std::string> obstacle = {}; ///< Why there is nothing.
};

struct Experiment {
    enum class Kind { Profile, Window, Speedup, Trace, Perturbation };

    Kind kind = Kind::Profile;
    int number = 1;                ///< Among those of its kind.
    std::set<Names> regions = {};  ///< Those that have to be timed,
    bool times_everything = false; ///< unless all have.
    std::set<std::string> counters = {};
    std::optional<Range> steps = {}; ///< Those to trace.
    std::vector<Factor> factors = {};
    std::optional<Results> results = {};
};

/// As in the goal plan_speedup.
std::string_view word_for(Experiment::Kind kind);

class Environment {
public:
    Environment() = default;
    Environment(const Environment&) = delete;
    Environment& operator=(const Environment&) = delete;
    virtual ~Environment() = default;

    [[nodiscard]] virtual bool offers(Experiment::Kind kind) const = 0;

    /// What the user can do to get a kind that is not offered.
    [[nodiscard]] virtual std::string way_to(Experiment::Kind kind) const;

    /// Nothing if the results are still to come; it is then asked again. Throws an Error for what
    /// should end the diagnosis.
    virtual std::optional<Results> perform(const Experiment& experiment) = 0;

    /// Where a run may have regions switched off, the latest totals that have had them all.
    [[nodiscard]] virtual const Totals* outline() const { return nullptr; }

    /// Whether I/O and locks are known to be recorded, so that a run with none has had none.
    [[nodiscard]] virtual bool records_runtimes() const { return false; }

    /// Whether the work grows with the workers in a speedup.
    [[nodiscard]] virtual bool scales_weakly() const { return false; }
};

} // namespace stepprof::diagnosis
