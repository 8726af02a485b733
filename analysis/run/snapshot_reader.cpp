#include "analysis/run/snapshot_reader.hpp"

#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/pools.hpp"
#include "utils/base/error.hpp"
#include "utils/base/selection.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {
namespace {

constexpr double kMostThatAddsUp = 9e18;

} // namespace

std::string describe_ranks(const std::set<Rank>& ranks) {
    return fmt::format("{} {}", ranks.size() == 1 ? "rank" : "ranks",
                       format_ranks({ranks.begin(), ranks.end()}));
}

bool selects(const Selection& selection, const model::Process& process) {
    const bool labelled = process.ending == model::Ending::Dump;
    return process.left_out == 0 && selection.has_rank(process.key.rank) &&
           (!selection.by_label() ||
            (labelled && selection.has_label(process.phase, process.step)));
}

model::Snapshot load_snapshot(const model::SnapshotFile& file, const Selection& selection) {
    return hdf5::read_snapshot(file.path, file.packed, [&selection](const model::Process& process) {
        return selects(selection, process);
    });
}

std::optional<model::Snapshot> SnapshotReader::read(const model::SnapshotFile& file,
                                                    const std::function<model::Snapshot()>& load) {
    std::string problem;
    try {
        model::Snapshot snapshot = load ? load() : load_snapshot(file);
        admit(file, snapshot);
        about(file.path.string(), [&snapshot] { model::share_out(snapshot); });
        return snapshot;
    } catch (const Error& error) {
        if (std::error_code ignored; file.name.series == model::Series::Open && !file.packed &&
                                     !std::filesystem::exists(file.path, ignored)) {
            return std::nullopt;
        }
        problem = error.what();
    }
    on_damage_(problem);
    return std::nullopt;
}

void SnapshotReader::admit(const model::SnapshotFile& file, const model::Snapshot& snapshot) {
    const model::Header& header = snapshot.header;
    const double sum = tally_.sum + model::largest_sum(snapshot);
    if (header.run != reference_.run_id.value_or(header.run)) {
        throw Error{file.path.string() + ": it is of another run than " + reference_.description};
    }
    if (header.series != file.name.series) {
        throw Error{file.path.string() + ": it does not hold what its name says"};
    }
    if (sum > kMostThatAddsUp) {
        throw Error{file.path.string() + ": its figures are too large to add up in 64 bits"};
    }
    if (!reference_.run_id) {
        reference_ = {header.run, file.path.filename()};
    }
    tally_.sum = sum;
    tally_.ranks = std::max(tally_.ranks, header.ranks);
    for (const model::Process& process : snapshot.processes) {
        tally_.ranks_seen.insert(process.key.rank);
        if (process.has_ended()) {
            tally_.ended.emplace(header.series, process.key);
        }
    }
}

bool SnapshotReader::Tally::add(Tally other) {
    sum += other.sum;
    ranks = std::max(ranks, other.ranks);
    ranks_seen.merge(other.ranks_seen);
    ended.merge(other.ended);
    return sum <= kMostThatAddsUp;
}

void SnapshotReader::Tally::check_ends(const Listing& listing, model::Series series,
                                       const OnDamage& on_damage) const {
    std::map<std::string, std::set<Rank>> unended;
    for (const model::CollectorMark& mark : listing.marks) {
        for (const auto& [key, began, file] : mark.entries) {
            const auto name = model::parse_snapshot_file_name(file);
            if (name && name->series == series && !ended.contains({series, key})) {
                unended[file].insert(key.rank);
            }
        }
    }
    for (const auto& [file, lost] : unended) {
        const bool wholly = std::none_of(lost.begin(), lost.end(),
                                         [this](Rank rank) { return ranks_seen.contains(rank); });
        on_damage(fmt::format("{}: {} of {} is missing", (listing.directory / file).string(),
                              wholly ? "this and every other file" : "the end",
                              describe_ranks(lost)));
    }
    // Where the marks are there, they show that any other ranks have never recorded.
    if (const auto absent = ranks - std::ssize(ranks_seen); listing.marks.empty() && absent > 0) {
        Rank first = 0;
        while (ranks_seen.contains(first)) {
            ++first;
        }
        on_damage(
            fmt::format("{}: the files of {} of {} ranks are missing, the first being rank {}",
                        listing.directory.string(), absent, ranks, first));
    }
}

} // namespace stepprof::analysis
