#include "analysis/run/run.hpp"

#include "analysis/run/run_file.hpp"
#include "analysis/run/sequence.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <deque>
#include <future>

namespace stepprof::analysis {

namespace fs = std::filesystem;
using model::Series;

namespace {

/// Loads files on other threads, a few ahead of the one that is asked for. More threads than these
/// would only wait for libhdf5, or for whoever asks.
class ReadAhead {
public:
    ReadAhead(const FileChoice& choice, const Selection& selection, std::size_t cores)
        : files_{choice.files}, selection_{selection}, depth_{cores > 1
                                                                  ? std::min<std::size_t>(cores, 8)
                                                                  : 0} {}

    model::Snapshot next() {
        const std::launch launch =
            depth_ > 0 ? std::launch::deferred | std::launch::async : std::launch::deferred;
        for (; started_ < files_.size() && loading_.size() <= depth_; ++started_) {
            loading_.push_back(std::async(launch, load_snapshot, std::cref(*files_[started_]),
                                          std::cref(selection_)));
        }
        std::future<model::Snapshot> first = std::move(loading_.front());
        loading_.pop_front();
        return first.get();
    }

private:
    const std::vector<const model::SnapshotFile*>& files_;
    const Selection& selection_;
    std::size_t depth_;
    std::size_t started_ = 0;
    std::deque<std::future<model::Snapshot>> loading_;
};

} // namespace

void reject_repeats(const fs::path& path, const Listing& listing) {
    throw Error{fmt::format("{} holds other runs; name one of them, such as {}", path.string(),
                            listing.repeats.front().string())};
}

Run::Found Run::find(const fs::path& path) {
    // A shell's completion, or a habit, may put a slash after a file's name too.
    const fs::path bare = path.has_filename() ? path : path.parent_path();
    std::error_code ignored;
    if (is_packed_run(bare)) {
        return {bare, list_directory(bare)};
    }
    if (fs::is_regular_file(bare, ignored)) {
        const foreign::Importer* importer = foreign::importer_for(bare);
        importer = importer != nullptr ? importer : foreign::importer_by_contents(bare);
        if (importer == nullptr) {
            throw Error{
                bare.string() +
                ": not a run: a run is a directory, a file from stepprof pack, a .ppk file of "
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

Run::Run(Found found, OnDamage on_damage, Crew crew)
    : path_{std::move(found.path)}, listing_{std::move(found.listing)}, importer_{found.importer},
      on_damage_{std::move(on_damage)}, crew_{std::move(crew)} {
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
        SnapshotReader::Tally{}.check_ends(listing_, Series::Interval, on_damage_);
        const auto reason = read_file(path_ / kEmptyFileName);
        throw Error{path_.string() + ": the run is empty: nothing was recorded" +
                    (reason ? ": " + *reason : "")};
    }
}

Run Run::open(const fs::path& path, OnDamage on_damage, Crew crew) {
    Found found = find(path);
    if (found.listing.repeats.size() == 1) {
        return open(found.listing.repeats.front(), std::move(on_damage), std::move(crew));
    }
    return {std::move(found), std::move(on_damage), std::move(crew)};
}

std::vector<Run> Run::open_repeats(const fs::path& path, const OnDamage& on_damage,
                                   const Crew& crew) {
    Found found = find(path);
    if (found.listing.repeats.empty()) {
        return {Run{std::move(found), on_damage, crew}};
    }
    std::vector<Run> runs;
    for (const fs::path& repeat : found.listing.repeats) {
        std::vector<Run> inner = open_repeats(repeat, on_damage, crew);
        std::move(inner.begin(), inner.end(), std::back_inserter(runs));
    }
    return runs;
}

std::vector<std::string> Run::for_each(Series series, const Visit& visit,
                                       const Selection& selection) const {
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
    const FileChoice choice = choose_files(listing_, series, selection);
    Sequence sequence{on_damage, choice.unread};
    ReadAhead ahead{choice, selection, crew_.cores};
    Progress progress{crew_, "reading " + path_.string(), choice.files.size()};
    for (const model::SnapshotFile* file : choice.files) {
        if (auto snapshot = reader.read(*file, [&ahead] { return ahead.next(); })) {
            sequence.admit(listing_, *file, *snapshot);
            if (!snapshot->processes.empty()) {
                visit(*snapshot);
            }
        }
        progress.advance(1);
    }
    if (!listing_.running) {
        reader.check_ends(listing_, series);
    }
    return skipped;
}

} // namespace stepprof::analysis
