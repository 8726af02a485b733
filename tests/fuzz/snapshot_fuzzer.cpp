#include "tests/fuzz/fuzzers.hpp"

#include "dump/model/pools.hpp"
#include "tests/fuzz/changes.hpp"
#include "tests/fuzz/every_analysis.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/error.hpp"

namespace stepprof::fuzz {
namespace {

model::Snapshot valid_snapshot(const test::Label& label) {
    model::Snapshot snapshot = test::snapshot_of(
        label, {{"", 5}, {"a", 10}, {"a/b", 20}, {"a/b/a", 30}, {"a/b", 40, 2, 1}});
    const model::ThreadKey thread = snapshot.threads.front().key;
    snapshot.counters = {"cycles"};
    for (model::Sample& sample : snapshot.samples) {
        sample.counts = {7};
    }
    snapshot.values = {{thread, "residual", 2, 3, 1, 2, 2, 0}};
    snapshot.notes = {{thread.owner, model::NoteKind::Param, "workers", "2"}};
    snapshot.messages = {{thread, 2, Direction::Sent, 1, 4, 2, 16}};
    snapshot.sites = {{"solver", 16, "main", "main.c", 3}};
    snapshot.calls = {{thread, 2, 0, 4, 2, 16, 20, 5}};
    snapshot.estimates = {{thread, 2, 1, 9, 2, 8, 16, 4, 18}};
    snapshot.hits = {{thread.owner, 1, 3, 12}};
    return snapshot;
}

/// Puts it in a pool with a second rank.
void reduce(model::Snapshot& snapshot, Reduction kind) {
    snapshot.processes.emplace_back(snapshot.processes.front()).key.rank = 1;
    snapshot.threads.emplace_back(snapshot.threads.front()).key.owner.rank = 1;
    snapshot.members = {{{0, 0}, kind, 0, 2, 3}, {{1, 0}, kind, 0, 2, 3}};
    snapshot.spreads = {{{0, 0}, 1, model::Extent::Period, {2, 0, 1, 20, 40, 60}},
                        {{0, 0}, 2, model::Extent::Life, {1, 1, 0, 0, 50, 50}}};
}

void change_snapshot(model::Snapshot& snapshot, Input& input) {
    std::size_t table = input.below(14);
    if (table == 13) {
        return change_row(snapshot.header, input);
    }
    const auto change_one_of = [&](auto&... tables) {
        ((table-- == 0 ? change_table(tables, input) : void()), ...);
    };
    change_one_of(snapshot.processes, snapshot.threads, snapshot.paths, snapshot.samples,
                  snapshot.values, snapshot.notes, snapshot.messages, snapshot.calls,
                  snapshot.sites, snapshot.estimates, snapshot.hits, snapshot.members,
                  snapshot.spreads);
}

} // namespace

bool fuzz_snapshot(Input input) {
    const std::uint8_t choices = input.byte();
    std::vector run{valid_snapshot({0, "solve", 1, 0, 2}), valid_snapshot({1, "", 0, 0, 2})};
    if (choices >> 7U != 0) {
        reduce(run[0], Reduction::Classes);
        reduce(run[1], input.below(2) == 0 ? Reduction::Classes : Reduction::Nodes);
    }
    while (!input.empty()) {
        change_snapshot(run[input.below(run.size())], input);
    }
    try {
        for (model::Snapshot& snapshot : run) {
            model::validate(snapshot);
            model::share_out(snapshot);
        }
    } catch (const Error&) {
        return true;
    }
    analyse_in_every_way(run, choices);
    return false;
}

} // namespace stepprof::fuzz
