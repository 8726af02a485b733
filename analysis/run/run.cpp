#include "analysis/run/run.hpp"

#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {
namespace {

namespace fs = std::filesystem;
using model::Series;

void drop_process(model::Snapshot& snapshot, model::ProcessKey key) {
    const auto owned = [key](const auto& row) { return row.key.owner == key; };
    std::erase_if(snapshot.processes, [key](const auto& row) { return row.key == key; });
    std::erase_if(snapshot.notes, [key](const auto& row) { return row.owner == key; });
    std::erase_if(snapshot.threads, owned);
    std::erase_if(snapshot.samples, owned);
    std::erase_if(snapshot.values, owned);
    std::erase_if(snapshot.messages, owned);
    std::erase_if(snapshot.calls, owned);
}

} // namespace

std::optional<model::Snapshot> SnapshotReader::read(const ListedFile& file) {
    std::string problem;
    try {
        model::Snapshot snapshot = hdf5::read_snapshot(file.path);
        if (!run_) {
            run_ = snapshot.header.run;
            first_file_ = file.path.filename();
        }
        if (snapshot.header.run != *run_) {
            problem =
                fmt::format("{}: it is of another run than {}", file.path.string(), first_file_);
        } else if (snapshot.header.series != file.name.series) {
            problem = fmt::format("{}: it does not hold what its name says", file.path.string());
        } else {
            return snapshot;
        }
    } catch (const Error& error) {
        if (file.name.series == Series::Open && !fs::exists(file.path)) {
            return std::nullopt;
        }
        problem = error.what();
    }
    on_damage_(problem);
    return std::nullopt;
}

void reject_repeats(const fs::path& path, const Listing& listing) {
    throw Error{fmt::format("{} holds other runs; name one of them, such as {}", path.string(),
                            listing.repeats.front().string())};
}

Run::Run(fs::path path, Listing listing, OnDamage on_damage)
    : path_{std::move(path)}, listing_{std::move(listing)}, on_damage_{std::move(on_damage)} {
    if (!listing_.repeats.empty()) {
        reject_repeats(path_, listing_);
    }
    if (!listing_.claimed) {
        throw Error{path_.string() + ": not a run: it holds no interval-*.h5 files"};
    }
    if (listing_.files.empty() && !listing_.running) {
        const auto reason = read_file(path_ / kEmptyFileName);
        throw Error{path_.string() + ": the run is empty: nothing was recorded" +
                    (reason ? ": " + *reason : "")};
    }
}

Run Run::open(const fs::path& path, OnDamage on_damage) {
    Listing listing = list_directory(path);
    if (listing.repeats.size() == 1) {
        return open(listing.repeats.front(), std::move(on_damage));
    }
    return {path, std::move(listing), std::move(on_damage)};
}

std::vector<Run> Run::open_repeats(const fs::path& path, const OnDamage& on_damage) {
    Listing listing = list_directory(path);
    if (listing.repeats.empty()) {
        return {Run{path, std::move(listing), on_damage}};
    }
    std::vector<Run> runs;
    runs.reserve(listing.repeats.size());
    for (const fs::path& repeat : listing.repeats) {
        runs.push_back(open(repeat, on_damage));
    }
    return runs;
}

void Run::for_each(Series series, const std::function<void(const model::Snapshot&)>& visit) const {
    SnapshotReader reader{on_damage_};
    // The pid tells apart processes that successive collectors have given the same number.
    std::map<std::pair<model::ProcessKey, std::int32_t>, std::int64_t> next_index;

    for (const ListedFile& file : listing_.files) {
        const bool open = file.name.series == Series::Open;
        if ((open ? Series::Interval : file.name.series) != series) {
            continue;
        }
        auto snapshot = reader.read(file);
        if (!snapshot) {
            continue;
        }
        for (const model::Process& process : std::vector{snapshot->processes}) {
            std::int64_t& next = next_index[{process.key, process.pid}];
            const auto describe = [&](std::int64_t index) {
                return fmt::format("{} {} of rank {}", model::word_for(series), index,
                                   process.key.rank);
            };
            if (process.first_index < next) {
                // The file of the open interval is often older than the latest finished one.
                if (!open) {
                    on_damage_(fmt::format("{}: {} is in another file too", file.path.string(),
                                           describe(process.first_index)));
                }
                drop_process(*snapshot, process.key);
                continue;
            }
            // While a run goes on, a shared file system may show its files out of order.
            if (process.first_index > next && !open && !listing_.running) {
                on_damage_(fmt::format("{}: {} is missing", path_.string(), describe(next)));
            }
            next = process.index + 1;
        }
        if (!snapshot->processes.empty()) {
            visit(*snapshot);
        }
    }
}

} // namespace stepprof::analysis
