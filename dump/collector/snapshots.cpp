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
    for (model::PoolSpread& spread : snapshot.spreads) {
        visit(spread.path);
    }
}

void each_path(Trace& trace, const auto& visit) {
    for (model::Event& event : trace.rows.events) {
        visit(event.path);
    }
}

/// The paths that a file uses, and their ancestors. It renumbers them in the file.
std::vector<model::Path> take_paths(auto& file, const model::PathTable& table) {
    std::vector<model::PathId> new_ids(table.all().size(), -1);
    const auto new_id = [&new_ids](model::PathId id) -> model::PathId& {
        return new_ids[static_cast<std::size_t>(id)];
    };

    new_id(model::kEmptyPath) = 0;
    each_path(file, [&](model::PathId id) {
        for (; new_id(id) < 0; id = table[id].parent) {
            new_id(id) = 0;
        }
    });
    std::vector<model::Path> paths(1);
    for (model::PathId id = 1; id < std::ssize(new_ids); ++id) {
        if (new_id(id) == 0) {
            new_id(id) = static_cast<model::PathId>(paths.size());
            paths.push_back(table[id]);
            paths.back().parent = new_id(table[id].parent);
        }
    }
    each_path(file, [&](model::PathId& id) { id = new_id(id); });
    return paths;
}

/// The same for the sites of some rows.
template <class Row>
std::vector<model::Site> take_sites(std::vector<Row>& rows, const std::vector<model::Site>& all) {
    std::vector<model::Site> sites;
    std::vector<model::SiteId> new_ids(all.size(), model::kNoSite);
    for (Row& row : rows) {
        if (row.site != model::kNoSite) {
            const auto old_id = static_cast<std::size_t>(row.site);
            if (new_ids[old_id] == model::kNoSite) {
                new_ids[old_id] = static_cast<model::SiteId>(sites.size());
                sites.push_back(all[old_id]);
            }
            row.site = new_ids[old_id];
        }
    }
    return sites;
}

} // namespace

model::Snapshot assemble(model::Header header, std::vector<Slice> slices,
                         const Dictionary& dictionary) {
    model::Snapshot snapshot = join(std::move(header), std::move(slices));
    stand_alone(snapshot, dictionary);
    return snapshot;
}

model::Snapshot join(model::Header header, std::vector<Slice> slices) {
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
    return snapshot;
}

void stand_alone(model::Snapshot& snapshot, const Dictionary& dictionary) {
    snapshot.paths = take_paths(snapshot, dictionary.paths);
    snapshot.sites = take_sites(snapshot.calls, dictionary.sites);
}

Trace assemble(model::Header header, std::vector<TracePiece> pieces, const Dictionary& dictionary) {
    Trace trace;
    trace.index.header = std::move(header);
    for (TracePiece& piece : pieces) {
        trace.index.header.ranks = std::max(trace.index.header.ranks, piece.ranks);
        for (model::Segment& segment : piece.segments) {
            segment.first_event += std::ssize(trace.rows.events);
            segment.first_transfer += std::ssize(trace.rows.transfers);
        }
        append(trace.index.segments, piece.segments);
        append(trace.rows.events, piece.rows.events);
        append(trace.rows.transfers, piece.rows.transfers);
    }
    trace.index.paths = take_paths(trace, dictionary.paths);
    trace.index.sites = take_sites(trace.rows.events, dictionary.sites);
    return trace;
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
