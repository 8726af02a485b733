#include "analysis/run/run.hpp"

#include "analysis/run/sequence.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::analysis {

namespace fs = std::filesystem;
using model::Series;

void reject_repeats(const fs::path& path, const Listing& listing) {
    throw Error{fmt::format("{} holds other runs; name one of them, such as {}", path.string(),
                            listing.repeats.front().string())};
}

Run::Found Run::find(const fs::path& path) {
    // A shell's completion, or a habit, may put a slash after a file's name too.
    const fs::path bare = path.has_filename() ? path : path.parent_path();
    std::error_code ignored;
    if (fs::is_regular_file(bare, ignored)) {
        const foreign::Importer* importer = foreign::importer_for(bare);
        importer = importer != nullptr ? importer : foreign::importer_by_contents(bare);
        if (importer == nullptr) {
            throw Error{bare.string() + ": not a run: a run is a directory, a .ppk file of "
                                        "ParaProf's or a JSON file of Caliper's"};
        }
        return {bare, {}, importer};
    }
    Listing listing = list_directory(path);
    if (listing.claimed || !listing.repeats.empty()) {
        return {path, std::move(listing)};
    }
    if (const foreign::Importer* importer = foreign::importer_for(bare)) {
        return {bare, {}, importer};
    }
    for (const fs::path& entry : entries_of(path)) {
        if (foreign::importer_for(entry) != nullptr) {
            listing.repeats.push_back(entry);
        }
    }
    std::sort(listing.repeats.begin(), listing.repeats.end());
    return {path, std::move(listing)};
}

bool Run::is_foreign(const fs::path& path) {
    std::error_code ignored;
    return fs::exists(path.has_filename() ? path : path.parent_path(), ignored) &&
           find(path).importer != nullptr;
}

Run::Run(Found found, OnDamage on_damage)
    : path_{std::move(found.path)}, listing_{std::move(found.listing)}, importer_{found.importer},
      on_damage_{std::move(on_damage)} {
    if (importer_ != nullptr) {
        return;
    }
    if (!listing_.repeats.empty()) {
        reject_repeats(path_, listing_);
    }
    if (!listing_.claimed) {
        throw Error{path_.string() + ": not a run: it holds no interval-*.h5 files, and no profile "
                                     "of TAU's or Caliper's"};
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
    Found found = find(path);
    if (found.listing.repeats.size() == 1) {
        return open(found.listing.repeats.front(), std::move(on_damage));
    }
    return {std::move(found), std::move(on_damage)};
}

std::vector<Run> Run::open_repeats(const fs::path& path, const OnDamage& on_damage) {
    Found found = find(path);
    if (found.listing.repeats.empty()) {
        return {Run{std::move(found), on_damage}};
    }
    std::vector<Run> runs;
    for (const fs::path& repeat : found.listing.repeats) {
        std::vector<Run> inner = open_repeats(repeat, on_damage);
        std::move(inner.begin(), inner.end(), std::back_inserter(runs));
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
    if (importer_ != nullptr) {
        if (series == Series::Interval) {
            visit(importer_->read(path_, on_damage));
        }
        return skipped;
    }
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
