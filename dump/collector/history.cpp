#include "dump/collector/history.hpp"

#include "dump/collector/snapshots.hpp"
#include "dump/hdf5/snapshot_file.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

using model::CollectorMark;
using model::CollectorState;

bool is_running(const CollectorMark& mark) {
    return mark.state == CollectorState::Running;
}

} // namespace

History::History(RunDirectory run, std::string node, Dictionary& dictionary,
                 std::function<std::string()> own_name)
    : run_{std::move(run)}, node_{std::move(node)}, dictionary_{dictionary}, own_name_{std::move(
                                                                                 own_name)} {
    // The previous collector may have stopped listening a moment ago, and be about to sign off.
    const Nanoseconds deadline = monotonic_now() + 200 * kMillisecond;
    auto earlier = marks();
    while (std::any_of(earlier.begin(), earlier.end(), is_running) && monotonic_now() < deadline) {
        nap(kMillisecond);
        earlier = marks();
    }
    for (const CollectorMark& mark : earlier) {
        numbers_in_doubt_ |= mark.abandoned;
        for (const model::ProcessEnd& end : mark.ends) {
            note_key(end.key);
        }
    }
}

std::vector<CollectorMark> History::marks() const {
    const auto owner = read_key_file(run_.path);
    return owner && owner->id() != run_.id() ? std::vector<CollectorMark>{}
                                             : CollectorMark::read_all(run_.path, node_);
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

History::Past History::past_of(const arena::Identity& identity, Nanoseconds begin,
                               arena::Mailbox& mailbox) {
    if (std::exchange(numbers_in_doubt_, false) || identity.resumed != 0) {
        read_new_files(mailbox);
    }
    if (identity.resumed == 0) {
        return {new_key(identity.rank, identity.forked != 0), {}};
    }
    any_resumed_ = true;
    const auto found = std::find_if(records_.begin(), records_.end(), [&](const auto& entry) {
        return entry.first.first.rank == identity.rank && entry.first.second == identity.pid &&
               entry.second.begin >= begin;
    });
    Past past;
    if (found != records_.end()) {
        found->second.resumed = true;
        past = {found->first.first, std::exchange(found->second.published, {}),
                found->second.has_gaps};
    } else {
        past.key = new_key(identity.rank, identity.forked != 0);
    }

    // The latest files may have been taken away, and their numbers must not be used again.
    auto& intervals = past.published.intervals;
    const std::int64_t told = mailbox.published;
    if (!ends_.empty() && is_figure(told) &&
        told > (intervals ? intervals->process.index + 1 : 0)) {
        intervals = intervals ? std::move(intervals) : Slice{};
        intervals.value().process.key = past.key;
        intervals.value().process.index = told - 1;
        past.has_gaps = true;
    }
    return past;
}

void History::read_new_files(arena::Mailbox& mailbox) {
    const std::string own = own_name_();
    std::set<std::string> collectors;
    for (const CollectorMark& mark : marks()) {
        if (mark.name != own) {
            collectors.insert(mark.name);
            ends_.try_emplace(mark.name);
        }
    }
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
    if (snapshot.header.run != run_.id()) {
        return;
    }
    const model::Series series = snapshot.header.series;
    for (Slice& slice : take_apart(std::move(snapshot), dictionary_)) {
        const Name name{slice.process.key, slice.process.pid};
        note_key(name.first);
        Record& record = records_.try_emplace(name, Record{slice.process.begin, {}}).first->second;
        ends_[file.name.collector][{name.first, series}] =
            slice.process.has_ended() ? file.path.filename() : "-";
        if (series == model::Series::Open) {
            open_files_[file.path].push_back(name);
            continue;
        }
        std::optional<Slice>& sum = record.published.of(series);
        record.has_gaps |= slice.process.first_index != (sum ? sum->process.index + 1 : 0);
        accumulate(sum, std::move(slice));
    }
}

void History::close_books() const {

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
    for (CollectorMark& mark : marks()) {
        const auto ends = ends_.find(mark.name);
        if (mark.state == CollectorState::Lost && ends != ends_.end()) {
            mark.state = any_resumed_ ? CollectorState::Replaced : CollectorState::Lost;
            mark.ends.clear();
            for (const auto& [whose, file] : ends->second) {
                mark.ends.push_back({whose.first, file});
            }
            mark.write();
        }
    }
}

} // namespace stepprof::collector
