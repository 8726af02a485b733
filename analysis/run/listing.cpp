#include "analysis/run/listing.hpp"

#include "utils/base/error.hpp"
#include "utils/base/run_directory.hpp"

#include <algorithm>
#include <tuple>

namespace stepprof::analysis {
namespace {

namespace fs = std::filesystem;

/// How long after a run's start its first collector may take to show itself.
constexpr Nanoseconds kStartUp = 30 * kSecond;

std::vector<fs::path> entries_of(const fs::path& directory) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry{directory, error}, end; !error && entry != end;
         entry.increment(error)) {
        entries.push_back(entry->path());
    }
    if (error) {
        throw system_failure(directory.string(), error.value());
    }
    return entries;
}

} // namespace

Listing list_directory(const fs::path& directory) {
    Listing listing;
    listing.taken_unix = unix_now();
    bool marked = false;
    for (const fs::path& entry : entries_of(directory)) {
        if (const auto state = model::CollectorMark::read(entry)) {
            marked = true;
            listing.running |= state == model::CollectorState::Running;
            listing.lost_collector |= state == model::CollectorState::Lost;
        }
    }

    // This second look comes after the collectors' states, so it has every file of those that
    // had finished.
    for (const fs::path& entry : entries_of(directory)) {
        if (const auto name = model::parse_snapshot_file_name(entry.filename().string())) {
            listing.files.push_back({entry, *name});
        } else if (holds_a_run(entry)) {
            listing.repeats.push_back(entry);
        }
    }
    std::sort(listing.files.begin(), listing.files.end(), [](const auto& left, const auto& right) {
        return std::tie(left.name.series, left.name.index, left.path) <
               std::tie(right.name.series, right.name.index, right.path);
    });
    std::sort(listing.repeats.begin(), listing.repeats.end());
    if (marked || !listing.files.empty()) {
        listing.repeats.clear();
    }

    const auto key = read_key_file(directory);
    listing.claimed = key || marked || !listing.files.empty();
    if (key && !marked && listing.files.empty()) {
        listing.running = listing.taken_unix - key->started_unix < kStartUp;
    }
    return listing;
}

} // namespace stepprof::analysis
