#include "dump/collector/history.hpp"

#include "dump/collector/snapshots.hpp"
#include "dump/hdf5/snapshot_file.hpp"

#include <algorithm>

namespace stepprof::collector {

using model::CollectorMark;

History::History(RunDirectory run, std::string node, Dictionary& dictionary)
    : run_{std::move(run)}, node_{std::move(node)}, dictionary_{dictionary} {
    // The previous collector may have stopped listening a moment ago, with a last client to serve.
    const auto is_running = [](const CollectorMark& mark) {
        return mark.state == model::CollectorState::Running;
    };
    const Nanoseconds deadline = monotonic_now() + 200 * kMillisecond;
    for (auto marks = read_marks();
         std::any_of(marks.begin(), marks.end(), is_running) && monotonic_now() < deadline;
         marks = read_marks()) {
        nap(kMillisecond);
    }
}

std::vector<CollectorMark> History::read_marks() {
    // The directory may have been removed and then taken by another run.
    if (const auto owner = read_key_file(run_.path); owner && owner->key != run_.key) {
        return {};
    }
    std::vector<CollectorMark> marks = CollectorMark::read_all(run_.path, node_);
    for (const CollectorMark& mark : marks) {
        for (const model::MarkEntry& entry : mark.entries) {
            note_key(entry.key);
            keys_[{entry.key.rank, entry.began}] = entry.key;
        }
    }
    return marks;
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

History::Past History::past_of(const arena::Identity& identity, Nanoseconds began,
                               const std::string& own, arena::Mailbox& mailbox) {
    const auto marks = identity.resumed != 0 ? read_marks() : std::vector<CollectorMark>{};
    const auto known = keys_.find({identity.rank, began});
    if (identity.resumed == 0 || known == keys_.end()) {
        return {new_key(identity.rank, identity.forked != 0)};
    }
    read_new_files(marks, own, mailbox);
    Record& record = records_[known->second];
    record.ended = true;
    Past past{known->second, std::exchange(record.published, {}), record.has_gaps, record.pooled};

    // The latest files may have been taken away, and their numbers must not be used again.
    auto& intervals = past.published.intervals;
    if (const std::int64_t told = mailbox.published;
        is_figure(told) && told <= identity.intervals_begun &&
        told > (intervals ? intervals->process.index + 1 : 0)) {
        model::Process& process = (intervals ? *intervals : intervals.emplace()).process;
        process.key = past.key;
        process.index = told - 1;
        past.has_gaps = true;
    }
    return past;
}

void History::read_new_files(const std::vector<CollectorMark>& marks, const std::string& own,
                             arena::Mailbox& mailbox) {
    std::set<std::string> collectors;
    for (const CollectorMark& mark : marks) {
        collectors.insert(mark.name);
    }
    collectors.erase(own);
    std::vector<model::SnapshotFile> files;
    for (const std::filesystem::path& entry : entries_of(run_.path)) {
        const auto name = model::parse_snapshot_file_name(entry.filename().string());
        if (name && name->series != model::Series::Trace && collectors.contains(name->collector) &&
            files_read_.insert(entry.filename()).second) {
            files.push_back({entry, *name});
        }
    }
    std::sort(files.begin(), files.end());
    for (const model::SnapshotFile& file : files) {
        ++mailbox.progress;
        try {
            read(file);
        } catch (const Error&) {
            // It leaves a gap, which is found by the files round it.
        }
    }
}

void History::read(const model::SnapshotFile& file) {
    model::Snapshot snapshot = hdf5::read_snapshot(file.path);
    const model::Series series = snapshot.header.series;
    if (!snapshot.header.run.starts_with(run_.key)) {
        return;
    }
    std::set<model::ProcessKey> members;
    for (const model::PoolMember& member : snapshot.members) {
        members.insert(member.key);
    }
    for (Slice& slice : take_apart(std::move(snapshot), dictionary_)) {
        Record& record = records_[slice.process.key];
        if (series == model::Series::Open) {
            open_files_[file.path].push_back(slice.process.key);
            continue;
        }
        if (members.contains(slice.process.key)) {
            record.pooled = true;
            arrears(series).take_published(slice);
        }
        std::optional<Slice>& sum = record.published.of(series);
        record.has_gaps |= slice.process.first_index != (sum ? sum->process.index + 1 : 0);
        record.ended |= series == model::Series::Interval && slice.process.has_ended();
        accumulate(sum, std::move(slice));
    }
}

void History::tidy_up() const {
    for (const auto& [file, keys] : open_files_) {
        if (std::all_of(keys.begin(), keys.end(),
                        [this](auto key) { return records_.at(key).ended; })) {
            std::filesystem::remove(file);
        }
    }
}

} // namespace stepprof::collector
