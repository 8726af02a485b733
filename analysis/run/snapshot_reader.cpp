#include "analysis/run/snapshot_reader.hpp"

#include "dump/hdf5/snapshot_file.hpp"
#include "utils/base/error.hpp"
#include "utils/base/selection.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {

std::string describe_ranks(const std::set<Rank>& ranks) {
    return fmt::format("{} {}", ranks.size() == 1 ? "rank" : "ranks",
                       format_ranks({ranks.begin(), ranks.end()}));
}

SnapshotReader::SnapshotReader(std::optional<std::string> run_id, OnDamage on_damage)
    : on_damage_{std::move(on_damage)}, run_id_{std::move(run_id)} {}

std::optional<model::Snapshot> SnapshotReader::read(const model::SnapshotFile& file) {
    std::string problem;
    try {
        model::Snapshot snapshot = hdf5::read_snapshot(file.path);
        admit(file, snapshot);
        return snapshot;
    } catch (const Error& error) {
        if (std::error_code ignored; file.name.series == model::Series::Open &&
                                     !std::filesystem::exists(file.path, ignored)) {
            return std::nullopt;
        }
        problem = error.what();
    }
    on_damage_(problem);
    return std::nullopt;
}

void SnapshotReader::admit(const model::SnapshotFile& file, const model::Snapshot& snapshot) {
    constexpr double most_that_adds_up = 9e18;
    const model::Header& header = snapshot.header;
    const double sum = sum_ + model::largest_sum(snapshot);
    if (header.run != run_id_.value_or(header.run)) {
        throw Error{file.path.string() + ": it is of another run than " + reference_};
    }
    if (header.series != file.name.series) {
        throw Error{file.path.string() + ": it does not hold what its name says"};
    }
    if (sum > most_that_adds_up) {
        throw Error{file.path.string() + ": its figures are too large to add up in 64 bits"};
    }
    if (!run_id_) {
        run_id_ = header.run;
        reference_ = file.path.filename();
    }
    sum_ = sum;
    ranks_ = std::max(ranks_, header.ranks);
    for (const model::Process& process : snapshot.processes) {
        ranks_seen_.insert(process.key.rank);
        if (process.has_ended()) {
            ended_.emplace(header.series, process.key);
        }
    }
}

void SnapshotReader::check_ends(const Listing& listing, model::Series series) const {
    std::map<std::string, std::set<Rank>> unended;
    for (const model::CollectorMark& mark : listing.marks) {
        for (const auto& [key, began, file] : mark.entries) {
            const auto name = model::parse_snapshot_file_name(file);
            if (name && name->series == series && !ended_.contains({series, key})) {
                unended[file].insert(key.rank);
            }
        }
    }
    for (const auto& [file, ranks] : unended) {
        const bool wholly = std::none_of(ranks.begin(), ranks.end(),
                                         [this](Rank rank) { return ranks_seen_.contains(rank); });
        on_damage_(fmt::format("{}: {} of {} is missing", (listing.directory / file).string(),
                               wholly ? "this and every other file" : "the end",
                               describe_ranks(ranks)));
    }
    // Where the marks are there, they show that any other ranks have never recorded.
    if (const auto absent = ranks_ - std::ssize(ranks_seen_); listing.marks.empty() && absent > 0) {
        Rank first = 0;
        while (ranks_seen_.contains(first)) {
            ++first;
        }
        on_damage_(
            fmt::format("{}: the files of {} of {} ranks are missing, the first being rank {}",
                        listing.directory.string(), absent, ranks_, first));
    }
}

} // namespace stepprof::analysis
