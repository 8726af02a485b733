#pragma once

// What a diagnosis comes to.

#include "analysis/diagnosis/evidence/totals.hpp"

namespace stepprof::diagnosis {

/// Where the victims of a fault wait.
struct SyncObject {
    Names path;
    std::optional<model::Site> site;
    std::vector<Rank> ranks;
    Time time = 0; ///< The most that one of them waits there.
};

/// A part of a run. What is empty stands for all.
struct Component {
    Names path;
    std::vector<Names> without = {}; ///< Parts of the path that have hypotheses of their own.
    std::vector<Rank> ranks = {};
    std::vector<std::int32_t> threads = {};
    std::optional<std::string> phase = {};
    std::optional<Range> steps = {}; ///< Its end is open if the fault lasts to the end of the run.
    std::optional<SyncObject> object = {};
};

/// The time that a run gains for each unit of time that is added to a component.
struct Sensitivity {
    double estimate = 0;
    double error = 0; ///< Its standard error.

    /// Whether the run waits for the component, or nothing if noise hides that.
    [[nodiscard]] std::optional<bool> is_critical() const;
};

struct Finding {
    std::string fault;
    Component component;
    std::vector<Names> similar; ///< Further regions with the same fault on the same workers.
    std::string file;
    std::int32_t line = 0;
    std::optional<Nanoseconds> recoverable; ///< A user's hypothesis may not tell.
    Nanoseconds elapsed = 0;                ///< What that is a part of.
    std::string statement;                  ///< Whole sentences, as are the texts below.
    std::string remedy;                     ///< The subject of "would save".
    std::vector<std::string> evidence;      ///< From the symptom to the cause.
    std::string advice;
    std::string command; ///< One that shows it.
    std::optional<Sensitivity> sensitivity;

    [[nodiscard]] std::optional<double> share() const;

    /// The statement, and what the remedy would save.
    [[nodiscard]] std::string summary() const;
};

/// A region that is costly, which is no fault by itself.
struct Hotspot {
    Names path;
    std::string file;
    std::int32_t line = 0;
    Nanoseconds time = 0; ///< The most self time of any thread.
    bool is_sampled = false;
    std::optional<Sensitivity> sensitivity = {};
};

/// Something that could not be tested.
struct Gap {
    std::vector<std::string> faults;
    std::string reason;
    std::string remedy; ///< How to collect what is missing.

    [[nodiscard]] std::string text() const;
};

/// A line of the trace of goals, methods and subgoals.
struct Move {
    enum class Kind { Goal, Method, Action };

    Kind kind = Kind::Goal;
    int depth = 0;
    std::string text;
    bool is_done = false; ///< A goal has been solved, a method chosen or an action taken.
    std::string outcome = {};
};

/// What a later run says of a finding.
struct Check {
    enum class Verdict {
        Confirmed, ///< The fault has gone, and the run has gained much of what was promised.
        Rejected,  ///< It has gone, and the run has not.
        Remains,
        Untested, ///< The later run lacks what the test needs, or has not done the same work.
    };

    Finding finding;
    Verdict verdict = Verdict::Remains;
    Nanoseconds saved = 0;                ///< By the whole run.
    std::optional<Nanoseconds> left = {}; ///< What is still recoverable there.
    std::string obstacle = {};            ///< Why it is untested.
};

std::string_view word_for(Check::Verdict verdict);

struct Diagnosis {
    std::string policy;
    std::string run; ///< That the findings are about; empty if there is none yet.
    bool is_running = false;
    bool is_complete = false;
    bool is_of_windows = false; ///< Its times are those of stretches of a live run.
    Nanoseconds elapsed = 0;    ///< Without MPI's start-up and shutdown.
    Rank ranks = 0;
    std::int64_t steps = 0;
    std::map<Names, std::int64_t> calls; ///< Of its own regions, the most by any thread.
    std::vector<Finding> findings;       ///< The most recoverable time first.
    std::vector<Finding> in_slack;       ///< Those that delays have shown the run not to wait for.
    std::vector<Hotspot> hotspots;
    std::vector<Gap> untested;
    std::vector<std::string> warnings;
    std::vector<Check> checks; ///< Of an earlier run's findings.
    std::vector<Move> moves;
    std::vector<std::string> runs;     ///< Of the experiments.
    std::vector<std::string> commands; ///< Those that the user has to submit.
};

} // namespace stepprof::diagnosis
