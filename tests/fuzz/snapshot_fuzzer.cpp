#include "tests/fuzz/fuzzers.hpp"

#include "dump/hdf5/schema.hpp"
#include "dump/model/words.hpp"
#include "tests/fuzz/every_analysis.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/error.hpp"

#include <bit>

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

template <class Field>
void change(Field& field, Input& input) {
    if constexpr (std::is_enum_v<Field>) {
        field = static_cast<Field>(input.below(model::words(field).size()));
    } else if constexpr (std::is_same_v<Field, std::string>) {
        field = input.below(2) == 0 ? std::to_string(input.number()) : "";
        for (std::size_t size = input.below(6); size > 0; --size) {
            field += static_cast<char>(input.byte());
        }
    } else if constexpr (std::is_floating_point_v<Field>) {
        field = std::bit_cast<double>(input.number());
    } else {
        field = static_cast<Field>(input.number());
    }
}

void change_row(auto& row, Input& input) {
    std::size_t column = input.below(24);
    hdf5::Schema{{"cycles"}}(row, [&](const char* /*name*/, auto& field) {
        if (column-- == 0) {
            change(field, input);
        }
    });
}

void change_table(auto& rows, Input& input) {
    if (rows.empty()) {
        return;
    }
    const auto row = rows.begin() + static_cast<std::ptrdiff_t>(input.below(rows.size()));
    if (const std::size_t action = input.below(8); action == 0) {
        rows.erase(row);
    } else if (action == 1) {
        rows.push_back(std::decay_t<decltype(*row)>{*row});
    } else {
        change_row(*row, input);
    }
}

void change_snapshot(model::Snapshot& snapshot, Input& input) {
    std::size_t table = input.below(12);
    if (table == 11) {
        return change_row(snapshot.header, input);
    }
    const auto change_one_of = [&](auto&... tables) {
        ((table-- == 0 ? change_table(tables, input) : void()), ...);
    };
    change_one_of(snapshot.processes, snapshot.threads, snapshot.paths, snapshot.samples,
                  snapshot.values, snapshot.notes, snapshot.messages, snapshot.calls,
                  snapshot.sites, snapshot.estimates, snapshot.hits);
}

} // namespace

bool fuzz_snapshot(Input input) {
    const std::uint8_t choices = input.byte();
    std::vector run{valid_snapshot({0, "solve", 1, 0, 2}), valid_snapshot({1, "", 0, 0, 2})};
    while (!input.empty()) {
        change_snapshot(run[input.below(run.size())], input);
    }
    try {
        std::for_each(run.begin(), run.end(), model::validate);
    } catch (const Error&) {
        return true;
    }
    analyse_in_every_way(run, choices);
    return false;
}

} // namespace stepprof::fuzz
