#include "analysis/run/listing.hpp"

#include "analysis/run/run_file.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"

#include <algorithm>

namespace stepprof::analysis {
namespace {

namespace fs = std::filesystem;

/// How long after a run's start its first collector may take to show itself.
constexpr Nanoseconds kStartUp = 30 * kSecond;

bool has_orphans(const std::vector<model::CollectorMark>& marks) {
    const std::set<model::ProcessKey> ended = ended_processes(marks);
    return std::any_of(marks.begin(), marks.end(), [&ended](const model::CollectorMark& mark) {
        return mark.state == model::CollectorState::Lost &&
               std::any_of(mark.entries.begin(), mark.entries.end(),
                           [&ended](const auto& entry) { return !ended.contains(entry.key); });
    });
}

/// Only a run that is over is packed, so a collector that has not said so is lost.
Listing list_packed_run(const fs::path& pack) {
    Listing listing{.directory = pack, .claimed = true, .taken_unix = unix_now()};
    for (RunFile& file : list_folder(pack, "").value_or(std::vector<RunFile>{})) {
        const std::string name = file.path.filename();
        const auto text = [&file] { return about(file.path, [&file] { return file.contents(); }); };
        if (const auto parsed = model::parse_snapshot_file_name(name);
            parsed && parsed->series != model::Series::Trace) {
            listing.files.push_back({std::move(file.path), *parsed, std::move(file.packed)});
        } else if (auto key = name == kKeyFileName ? parse_key_file(pack, text()) : std::nullopt) {
            listing.run_id = key->id();
        } else if (model::CollectorMark::is_named(name)) {
            auto& mark = listing.marks.emplace_back(model::CollectorMark::parse(file.path, text()));
            if (mark.state == model::CollectorState::Running) {
                mark.state = model::CollectorState::Lost;
            }
        }
    }
    std::sort(listing.files.begin(), listing.files.end());
    listing.lost_collector = has_orphans(listing.marks);
    return listing;
}

/// A run that has been packed and not removed counts once.
void add_packed_repeats(Listing& listing) {
    std::set<std::string> run_ids;
    for (const fs::path& repeat : listing.repeats) {
        run_ids.insert(read_key_file(repeat).value_or(RunDirectory{}).id());
    }
    std::vector<fs::path> entries = entries_of(listing.directory);
    std::sort(entries.begin(), entries.end());
    for (const fs::path& entry : entries) {
        if (entry.extension() == ".h5" && is_packed_run(entry)) {
            if (const auto id = list_packed_run(entry).run_id; !id || run_ids.insert(*id).second) {
                listing.repeats.push_back(entry);
            }
        }
    }
    std::sort(listing.repeats.begin(), listing.repeats.end());
}

} // namespace

std::set<model::ProcessKey> ended_processes(const std::vector<model::CollectorMark>& marks) {
    std::set<model::ProcessKey> ended;
    for (const model::CollectorMark& mark : marks) {
        for (const model::MarkEntry& entry : mark.entries) {
            if (!entry.end_file.empty()) {
                ended.insert(entry.key);
            }
        }
    }
    return ended;
}

Listing list_directory(const fs::path& directory) {
    if (is_packed_run(directory)) {
        return list_packed_run(directory);
    }
    Listing listing;
    listing.taken_unix = unix_now();
    listing.directory = directory;
    for (const fs::path& entry : entries_of(directory)) {
        if (auto mark = model::CollectorMark::read(entry)) {
            listing.running |= mark->state == model::CollectorState::Running;

            listing.marks.push_back(std::move(*mark));
        }
    }
    const bool marked = !listing.marks.empty();
    listing.lost_collector = has_orphans(listing.marks);

    // This second look comes after the collectors' states, so it has every file of those that
    // had finished.
    for (const fs::path& entry : entries_of(directory)) {
        if (const auto name = model::parse_snapshot_file_name(entry.filename().string());
            name && name->series != model::Series::Trace) {
            listing.files.push_back({entry, *name});
        } else if (holds_a_run(entry)) {
            listing.repeats.push_back(entry);
        }
    }
    std::sort(listing.files.begin(), listing.files.end());
    std::sort(listing.repeats.begin(), listing.repeats.end());
    if (marked || !listing.files.empty()) {
        listing.repeats.clear();
    }

    const auto key = read_key_file(directory);
    listing.run_id = key ? std::optional{key->id()} : std::nullopt;
    listing.claimed = key || marked || !listing.files.empty();
    if (key && !marked && listing.files.empty()) {
        listing.running = listing.taken_unix - key->started_unix < kStartUp;
    }
    if (!listing.claimed) {
        add_packed_repeats(listing);
    }
    return listing;
}

} // namespace stepprof::analysis
