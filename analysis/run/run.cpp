#include "analysis/run/run.hpp"

#include "analysis/run/sequence.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"

#include <fmt/format.h>

namespace stepprof::analysis {

namespace fs = std::filesystem;
using model::Series;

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
    // A run that was killed before its first file still has a state to tell.
    if (listing_.files.empty() && !listing_.running && !listing_.lost_collector) {
        SnapshotReader{std::nullopt, on_damage_}.check_ends(listing_, Series::Interval);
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

std::vector<std::string>
Run::for_each(Series series, const std::function<void(const model::Snapshot&)>& visit) const {
    std::vector<std::string> skipped;
    const OnDamage on_damage = [&](const std::string& problem) {
        on_damage_(problem);
        skipped.push_back(problem);
    };
    SnapshotReader reader{listing_.run_id, on_damage};
    Sequence sequence{on_damage};
    for (const model::SnapshotFile& file : listing_.files) {
        const bool wanted =
            (file.name.series == Series::Open ? Series::Interval : file.name.series) == series;
        if (auto snapshot = wanted ? reader.read(file) : std::nullopt) {
            sequence.admit(listing_, file, *snapshot);
            if (!snapshot->processes.empty()) {
                visit(*snapshot);
            }
        }
    }
    if (!listing_.running) {
        reader.check_ends(listing_, series);
    }
    return skipped;
}

} // namespace stepprof::analysis
