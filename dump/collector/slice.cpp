#include "dump/collector/slice.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

namespace stepprof::collector {
namespace {

auto order_of(const model::Thread& row) {
    return std::tie(row.key.thread);
}
auto order_of(const model::Sample& row) {
    return std::tie(row.key.thread, row.path);
}
auto order_of(const model::Value& row) {
    return std::tie(row.key.thread, row.name);
}

auto order_of(const model::Messages& row) {
    return std::tie(row.key.thread, row.path, row.direction, row.peer, row.size);
}
auto order_of(const model::Calls& row) {
    return std::tie(row.key.thread, row.path, row.site, row.size);
}

constexpr auto kInOrder = [](const auto& left, const auto& right) {
    return order_of(left) < order_of(right);
};

void add(model::Thread& row, const model::Thread& later) {
    const Nanoseconds elapsed = row.elapsed + later.elapsed;
    row = later;
    row.elapsed = elapsed;
}
void add(auto& row, const auto& later) {
    row.add(later);
}

template <class Row>
void sort_rows(std::vector<Row>& rows) {
    if (!std::is_sorted(rows.begin(), rows.end(), kInOrder)) {
        std::sort(rows.begin(), rows.end(), kInOrder);
    }
}

template <class Row>
void append(std::vector<Row>& rows, std::vector<Row>& more) {
    if (rows.empty()) {
        rows.swap(more);
    } else {
        rows.insert(rows.end(), std::move_iterator{more.begin()}, std::move_iterator{more.end()});
    }
}

/// Both lists are in order, and so is the result.
template <class Row>
std::vector<Row> merged(std::vector<Row>& earlier, std::vector<Row>& later) {
    std::vector<Row> rows;
    auto next = earlier.begin();
    for (Row& row : later) {
        while (next != earlier.end() && !kInOrder(row, *next)) {
            rows.push_back(std::move(*next++));
        }
        if (!rows.empty() && order_of(rows.back()) == order_of(row)) {
            add(rows.back(), row);
        } else {
            rows.push_back(std::move(row));
        }
    }
    std::move(next, earlier.end(), std::back_inserter(rows));
    return rows;
}

/// Processes of one run may have been given different counters.
void align_counts(Slice& slice, const std::vector<std::string>& counters) {
    if (slice.counters == counters) {
        return;
    }
    for (model::Sample& sample : slice.samples) {
        std::vector<std::int64_t> counts(counters.size(), model::kNotMeasured);
        for (std::size_t i = 0; i < slice.counters.size(); ++i) {
            const auto column = std::find(counters.begin(), counters.end(), slice.counters[i]);
            counts[static_cast<std::size_t>(column - counters.begin())] = sample.counts[i];
        }
        sample.counts = std::move(counts);
    }
}

/// Copies the paths that the snapshot uses, and their ancestors, and renumbers them.
void take_paths(model::Snapshot& snapshot, const model::PathTable& table) {
    const auto each_use = [&snapshot](auto&& visit) {
        for (model::Sample& sample : snapshot.samples) {
            visit(sample.path);
        }
        for (model::Thread& thread : snapshot.threads) {
            visit(thread.open_path);
        }
        for (model::Messages& messages : snapshot.messages) {
            visit(messages.path);
        }
        for (model::Calls& calls : snapshot.calls) {
            visit(calls.path);
        }
    };
    std::vector<model::PathId> new_ids(table.all().size(), -1);
    const auto new_id = [&new_ids](model::PathId id) -> model::PathId& {
        return new_ids[static_cast<std::size_t>(id)];
    };

    new_id(model::kEmptyPath) = 0;
    each_use([&](model::PathId id) {
        for (; new_id(id) < 0; id = table[id].parent) {
            new_id(id) = 0;
        }
    });
    snapshot.paths.resize(1);
    for (model::PathId id = 1; id < std::ssize(new_ids); ++id) {
        if (new_id(id) == 0) {
            new_id(id) = static_cast<model::PathId>(snapshot.paths.size());
            snapshot.paths.push_back(table[id]);
            snapshot.paths.back().parent = new_id(table[id].parent);
        }
    }
    each_use([&](model::PathId& id) { id = new_id(id); });
}

void take_sites(model::Snapshot& snapshot, const std::vector<model::Site>& sites) {
    std::map<model::SiteId, model::SiteId> new_ids;
    for (model::Calls& calls : snapshot.calls) {
        const auto [id, added] = new_ids.try_emplace(calls.site, new_ids.size());
        if (added) {
            snapshot.sites.push_back(sites[static_cast<std::size_t>(calls.site)]);
        }
        calls.site = id->second;
    }
}

} // namespace

model::SiteId Dictionary::intern_site(const std::string& module, std::int64_t offset) {
    const auto [id, added] = site_ids_.try_emplace({module, offset}, sites.size());
    if (added) {
        sites.push_back({module, offset});
    }
    return id->second;
}

void Slice::sort() {
    sort_rows(threads);
    sort_rows(samples);
    sort_rows(values);
    sort_rows(messages);
    sort_rows(calls);
    // Several tallies may be part of one row.
    std::vector<model::Messages> no_messages;
    std::vector<model::Calls> no_calls;
    messages = merged(no_messages, messages);
    calls = merged(no_calls, calls);
}

void Slice::extend(Slice later) {
    later.process.begin = process.begin;
    later.process.first_index = process.first_index;
    later.threads = merged(threads, later.threads);
    later.samples = merged(samples, later.samples);
    later.values = merged(values, later.values);
    later.messages = merged(messages, later.messages);
    later.calls = merged(calls, later.calls);
    *this = std::move(later);
}

model::Snapshot assemble(model::Header header, std::vector<Slice> slices,
                         const Dictionary& dictionary) {
    std::sort(slices.begin(), slices.end(), [](const Slice& left, const Slice& right) {
        return left.process.key < right.process.key;
    });
    model::Snapshot snapshot;
    snapshot.header = std::move(header);
    auto& counters = snapshot.counters;
    for (const Slice& slice : slices) {
        snapshot.header.ranks = std::max(snapshot.header.ranks, slice.ranks);
        for (const std::string& counter : slice.counters) {
            if (std::find(counters.begin(), counters.end(), counter) == counters.end()) {
                counters.push_back(counter);
            }
        }
    }
    for (Slice& slice : slices) {
        align_counts(slice, counters);
        snapshot.processes.push_back(std::move(slice.process));
        append(snapshot.notes, slice.notes);
        append(snapshot.threads, slice.threads);
        append(snapshot.samples, slice.samples);
        append(snapshot.values, slice.values);
        append(snapshot.messages, slice.messages);
        append(snapshot.calls, slice.calls);
    }
    take_paths(snapshot, dictionary.paths);
    take_sites(snapshot, dictionary.sites);
    return snapshot;
}

} // namespace stepprof::collector
