#include "dump/collector/history.hpp"

#include "dump/collector/snapshots.hpp"
#include "dump/hdf5/snapshot_file.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

using model::CollectorMark;
using model::CollectorState;

bool any_is(const std::vector<CollectorMark>& marks, CollectorState state) {
    return std::any_of(marks.begin(), marks.end(),
                       [state](const auto& mark) { return mark.state == state; });
}

} // namespace

History::History(RunDirectory run, std::string node, Dictionary& dictionary)
    : run_{std::move(run)}, node_{std::move(node)}, dictionary_{dictionary} {
    // The previous collector may have stopped listening a moment ago, and be about to sign off.
    const Nanoseconds deadline = monotonic_now() + 200 * kMillisecond;
    auto marks = CollectorMark::read_all(run_.path, node_);
    while (any_is(marks, CollectorState::Running) && monotonic_now() < deadline) {
        nap(kMillisecond);
        marks = CollectorMark::read_all(run_.path, node_);
    }
    for (const CollectorMark& mark : marks) {
        for (const model::ProcessEnd& end : mark.ends) {
            note_key(end.key);
        }
    }
    if (any_is(marks, CollectorState::Lost) || any_is(marks, CollectorState::Replaced)) {
        read_new_files("");
    }
}

void History::note_key(model::ProcessKey key) {
    Numbers& numbers = numbers_[key.rank];
    numbers.first_taken |= key.process == 0;
    numbers.highest = std::max(numbers.highest, key.process);
}

model::ProcessKey History::new_key(Rank rank, bool forked) {
    const Numbers& numbers = numbers_[rank];
    const model::ProcessKey key{rank, forked || numbers.first_taken ? numbers.highest + 1 : 0};
    note_key(key);
    return key;
}

History::Past History::resume(const arena::Identity& identity, Nanoseconds begin,
                              const std::string& own) {
    any_resumed_ = true;
    read_new_files(own);
    for (auto& [name, record] : records_) {
        if (name.first.rank == identity.rank && name.second == identity.pid &&
            record.begin >= begin) {
            record.resumed = true;
            return {name.first, std::exchange(record.published, {})};
        }
    }
    return {new_key(identity.rank, identity.forked != 0), {}};
}

void History::read_new_files(const std::string& own) {
    std::set<std::string> collectors;
    for (const CollectorMark& mark : CollectorMark::read_all(run_.path, node_)) {
        collectors.insert(mark.name);
    }
    collectors.erase(own);
    if (collectors.empty()) {
        return;
    }
    std::vector<model::SnapshotFile> files;
    for (const std::filesystem::path& entry : entries_of(run_.path)) {
        const auto name = model::parse_snapshot_file_name(entry.filename().string());
        if (name && collectors.contains(name->collector) &&
            (name->series == model::Series::Open || files_read_.insert(entry.filename()).second)) {
            files.push_back({entry, *name});
        }
    }
    std::sort(files.begin(), files.end());
    for (const model::SnapshotFile& file : files) {
        try {
            read(file);
        } catch (const Error&) {
            // Readers cannot have it either, so what it held is published again.
        }
    }
}

void History::read(const model::SnapshotFile& file) {
    model::Snapshot snapshot = hdf5::read_snapshot(file.path);
    if (snapshot.header.run != run_.id()) {
        return;
    }
    const model::Series series = snapshot.header.series;
    for (Slice& slice : take_apart(std::move(snapshot), dictionary_)) {
        const Name name{slice.process.key, slice.process.pid};
        note_key(name.first);
        Record& record = records_.try_emplace(name, Record{slice.process.begin, {}}).first->second;
        if (series == model::Series::Open) {
            open_files_[file.path].push_back(name);
        } else {
            accumulate(record.published.of(series), std::move(slice));
        }
    }
}

void History::close_books() const {
    if (!any_resumed_) {
        return;
    }
    const auto is_published = [this](const Name& name) {
        const Record& record = records_.at(name);
        return record.resumed ||
               (record.published.intervals && record.published.intervals->process.has_ended());
    };
    for (const auto& [file, names] : open_files_) {
        if (std::all_of(names.begin(), names.end(), is_published)) {
            std::filesystem::remove(file);
        }
    }
    for (CollectorMark& mark : CollectorMark::read_all(run_.path, node_)) {
        if (mark.state == CollectorState::Lost) {
            mark.state = CollectorState::Replaced;
            mark.write();
        }
    }
}

} // namespace stepprof::collector
