#pragma once

// Synthetic runs of a parallel job, with scripted time.

#include "analysis/contract/checker.hpp"
#include "analysis/contract/learning.hpp"
#include "tests/support/simulation.hpp"
#include "tests/support/snapshots.hpp"

#include <functional>

namespace stepprof::test {

/// What one rank does in one step.
struct Turn {
    std::string region = "compute";
    std::int64_t calls = 100;
    std::int64_t messages = 10;
    std::int64_t bytes = 80'000;
    double flops = 1e8;
    double rate = 1e9;  ///< Flops per second of CPU time.
    double stolen = 1;  ///< Its wall time over its CPU time.
    double wait = 0.01; ///< In seconds, during which MPI spins.
    std::int64_t polls = 1;
    double instructions_per_flop = 2;
};

using Job = std::vector<model::Snapshot>;
using JobScript = std::function<Turn(Rank rank, int step)>;

/// Steps count from 1, in the phase "solve".
inline Job scripted_job(Rank ranks, int steps, const JobScript& script) {
    Job job;
    for (int step = 1; step <= steps; ++step) {
        for (Rank rank = 0; rank < ranks; ++rank) {
            const Turn turn = script(rank, step);
            const double cpu = turn.flops / turn.rate * kSecond;
            const Nanoseconds wait = std::llround(turn.wait * kSecond);
            model::Snapshot& snapshot = job.emplace_back(
                snapshot_of({step - 1, "solve", step, rank, ranks},
                            {{turn.region, std::llround(cpu * turn.stolen), turn.calls},
                             {"MPI_Test", wait, turn.polls}}));
            snapshot.counters = {"perf::TASK-CLOCK", "PAPI_TOT_INS"};
            snapshot.samples[0].counts = {std::llround(cpu),
                                          std::llround(turn.flops * turn.instructions_per_flop)};
            snapshot.samples[1].counts = {wait, 3 * wait};
            const model::ThreadKey thread = snapshot.samples[0].key;
            snapshot.values.push_back({thread, "flops", 1, turn.flops});
            snapshot.messages.push_back({thread, snapshot.samples[1].path, Direction::Sent, 0,
                                         size_class_of(1), turn.messages, turn.bytes});
        }
    }
    return job;
}

inline contract::Contract contract_from(const std::vector<Job>& jobs, bool by_cpu_time = false) {
    contract::Contract learnt;
    learnt.work = {"flops"};
    if (by_cpu_time) {
        learnt.clock = {"perf::TASK-CLOCK"};
    }
    std::vector<std::vector<contract::Observation>> runs;
    for (const Job& job : jobs) {
        signature::Reader reader{learnt.source()};
        auto& run = runs.emplace_back();
        for (std::size_t i = 0; i <= job.size(); ++i) {
            for (const auto& interval : i < job.size() ? reader.add(job[i]) : reader.flush()) {
                run.push_back(contract::observe(interval, !by_cpu_time));
            }
        }
    }
    learnt.stages = contract::learn_stages(runs);
    return learnt;
}

inline contract::Check checked(const contract::Contract& terms, const Job& job,
                               const contract::Grader& grader = {}) {
    contract::Checker checker{terms, grader};
    for (const model::Snapshot& snapshot : job) {
        checker.add(snapshot);
    }
    return std::move(checker).finish(analysis::RunState::Complete, contract::kUsualStreak);
}

/// A letter for each interval: the first of its cause, '.' if it is kept, and '?' without a grade.
inline std::string verdict_letters(const contract::Check& check) {
    std::string letters;
    for (const contract::Verdict& verdict : check.verdicts) {
        letters += verdict.cause ? word_for(*verdict.cause).front() : (verdict.grade ? '.' : '?');
    }
    return letters;
}

} // namespace stepprof::test
