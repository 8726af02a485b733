#pragma once

// Diagnoses of runs with scripted time, in milliseconds.

#include "analysis/diagnosis/conclusion.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

namespace stepprof::test {

using Snapshots = std::vector<model::Snapshot>;
using StepScript = std::function<std::vector<Spent>(Rank rank, int step)>;

/// Steps count from 1, in the phase "solve". A rank that is quicker than the slowest waits the
/// rest of the step in `wait`.
inline Snapshots scripted_steps(Rank ranks, int steps, const StepScript& script,
                                const std::string& wait = "MPI_Barrier") {
    Snapshots run;
    for (int step = 1; step <= steps; ++step) {
        std::vector<std::vector<Spent>> turns;
        std::vector<Nanoseconds> lengths;
        for (Rank rank = 0; rank < ranks; ++rank) {
            Nanoseconds& length = lengths.emplace_back();
            for (Spent& spent : turns.emplace_back(script(rank, step))) {
                spent.exclusive *= kMillisecond;
                length += spent.thread == 0 ? spent.exclusive : 0;
            }
        }
        const Nanoseconds longest = *std::max_element(lengths.begin(), lengths.end());
        for (Rank rank = 0; rank < ranks; ++rank) {
            std::vector<Spent>& turn = turns[static_cast<std::size_t>(rank)];
            if (ranks > 1) {
                turn.push_back({wait, longest - lengths[static_cast<std::size_t>(rank)]});
            }
            run.push_back(snapshot_of({step - 1, "solve", step, rank, ranks}, turn));
        }
    }
    return run;
}

/// Gives each call of that name on a rank one message.
inline void add_messages(Snapshots& run, Rank rank, const std::string& call, Direction direction,
                         Rank peer, std::int64_t bytes = 8) {
    for (model::Snapshot& part : run) {
        part.sites.resize(1, {"solver", 0, "exchange", "src/halo.c", 7});
        for (const model::Sample& sample : part.samples) {
            if (sample.key.owner.rank == rank &&
                diagnosis::at_path(part.paths, sample.path).name == call) {
                const SizeClass size = size_class_of(bytes);
                part.messages.push_back({sample.key, sample.path, direction, peer, size,
                                         sample.calls, sample.calls * bytes});
                part.calls.push_back({sample.key, sample.path, 0, size, sample.calls,
                                      sample.calls * bytes, sample.exclusive, 0});
            }
        }
    }
}

inline void set_category(Snapshots& run, const std::string& name, Category category) {
    for (model::Snapshot& part : run) {
        for (model::Path& path : part.paths) {
            path.category = path.name == name ? category : path.category;
        }
    }
}

inline diagnosis::Source source_from(Snapshots run) {
    const auto for_each = [run = std::move(run)](const diagnosis::Source::Visit& visit) {
        std::for_each(run.begin(), run.end(), visit);
        return std::vector<std::string>{};
    };
    return {"run", {}, for_each, {}};
}

/// It has a profile, and whatever else a test gives it.
class ScriptedEnvironment final : public diagnosis::Environment {
public:
    using Kind = diagnosis::Experiment::Kind;

    ScriptedEnvironment(Snapshots run, const diagnosis::Knowledge& knowledge) {
        results[Kind::Profile] = [observed = observe(source_from(std::move(run)), knowledge.waits)](
                                     const auto&) { return diagnosis::Results{.run = observed}; };
    }

    [[nodiscard]] bool offers(Kind kind) const override { return results.contains(kind); }

    std::optional<diagnosis::Results> perform(const diagnosis::Experiment& experiment) override {
        performed += std::string{word_for(experiment.kind)} + " ";
        return results.at(experiment.kind)(experiment);
    }

    std::map<Kind, std::function<diagnosis::Results(const diagnosis::Experiment&)>> results;
    std::string performed;
};

inline diagnosis::Knowledge knowledge_from(const std::string& text,
                                           const std::string& policy = "default") {
    diagnosis::Knowledge knowledge = diagnosis::built_in_policy(policy);
    add_knowledge(text, "own.toml", knowledge);
    return knowledge;
}

inline diagnosis::Diagnosis diagnosed(Snapshots run, const std::string& own_knowledge = "") {
    const diagnosis::Knowledge knowledge = knowledge_from(own_knowledge);
    ScriptedEnvironment environment{std::move(run), knowledge};
    return diagnose(diagnosis::Catalogue{knowledge}, environment);
}

/// As in "late-sender step/pack ranks 1 300ms".
inline std::string in_brief(const std::vector<diagnosis::Finding>& findings) {
    std::vector<std::string> lines;
    for (const diagnosis::Finding& finding : findings) {
        const diagnosis::Component& where = finding.component;
        lines.push_back(fmt::format(
            "{} {} {}{}", finding.fault, joined(where.path, "/"),
            where.threads.empty() ? "ranks " + format_ranks(where.ranks)
                                  : "threads " + format_ranks(where.threads),
            finding.recoverable
                ? fmt::format(" {}ms", (*finding.recoverable + kMillisecond / 2) / kMillisecond)
                : ""));
    }
    return joined(lines, "; ");
}

inline std::string findings_in(Snapshots run, const std::string& own_knowledge = "") {
    return in_brief(diagnosed(std::move(run), own_knowledge).findings);
}

/// What it says of the faults that it could not test.
inline std::string gaps_in(const diagnosis::Diagnosis& result) {
    std::string text;
    for (const diagnosis::Gap& gap : result.untested) {
        text += gap.text() + "\n";
    }
    return text;
}

} // namespace stepprof::test
