#include "dump/collector/snapshots.hpp"

#include "dump/collector/estimates.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

/// Visits the id in each row that refers to a path.
void each_path(model::Snapshot& snapshot, const auto& visit) {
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
    for (model::Estimate& estimate : snapshot.estimates) {
        visit(estimate.path);
        visit(estimate.payer);
    }
    for (model::Hits& hits : snapshot.hits) {
        visit(hits.path);
    }
}

/// Copies the paths that the snapshot uses, and their ancestors, and renumbers them.
void take_paths(model::Snapshot& snapshot, const model::PathTable& table) {
    std::vector<model::PathId> new_ids(table.all().size(), -1);
    const auto new_id = [&new_ids](model::PathId id) -> model::PathId& {
        return new_ids[static_cast<std::size_t>(id)];
    };

    new_id(model::kEmptyPath) = 0;
    each_path(snapshot, [&](model::PathId id) {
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
    each_path(snapshot, [&](model::PathId& id) { id = new_id(id); });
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
        apply_estimates(slice);
        slice.align_counts(counters);
        snapshot.processes.push_back(std::move(slice.process));
        append(snapshot.notes, slice.notes);
        append(snapshot.threads, slice.threads);
        append(snapshot.samples, slice.samples);
        append(snapshot.values, slice.values);
        append(snapshot.messages, slice.messages);
        append(snapshot.calls, slice.calls);
        append(snapshot.estimates, slice.estimates);
        append(snapshot.hits, slice.hits);
    }
    take_paths(snapshot, dictionary.paths);
    take_sites(snapshot, dictionary.sites);
    return snapshot;
}

std::vector<Slice> take_apart(model::Snapshot snapshot, Dictionary& dictionary) {
    const std::vector<model::PathId> ids = dictionary.paths.adopt(snapshot.paths);
    each_path(snapshot, [&ids](model::PathId& id) { id = ids[static_cast<std::size_t>(id)]; });
    for (model::Calls& calls : snapshot.calls) {
        const model::Site& site = snapshot.sites[static_cast<std::size_t>(calls.site)];
        calls.site = dictionary.intern_site(site.module, site.offset);
    }

    std::vector<Slice> slices(snapshot.processes.size());
    std::map<model::ProcessKey, Slice*> owners;
    for (Slice& slice : slices) {
        slice.process = std::move(snapshot.processes[owners.size()]);
        slice.ranks = snapshot.header.ranks;
        slice.counters = snapshot.counters;
        owners[slice.process.key] = &slice;
    }
    const auto hand_out = [&owners](auto& rows, auto list) {
        for (auto& row : rows) {
            (owners.at(row.key.owner)->*list).push_back(std::move(row));
        }
    };
    hand_out(snapshot.threads, &Slice::threads);
    hand_out(snapshot.samples, &Slice::samples);
    hand_out(snapshot.values, &Slice::values);
    hand_out(snapshot.messages, &Slice::messages);
    hand_out(snapshot.calls, &Slice::calls);
    hand_out(snapshot.estimates, &Slice::estimates);
    for (const model::Hits& hits : snapshot.hits) {
        owners.at(hits.owner)->hits.push_back(hits);
    }
    for (Slice& slice : slices) {
        slice.sort();
        undo_estimates(slice);
    }
    return slices;
}

} // namespace stepprof::collector
