#include "dump/collector/ledger.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

using arena::Corrupt;
using arena::EntryKind;

/// The rise of a figure that only rises. The bound keeps later sums from overflowing.
std::int64_t rise(std::int64_t& accounted, std::int64_t total) {
    constexpr std::int64_t largest = std::int64_t{1} << 60U;
    if (total < accounted || total > largest) {
        throw Corrupt{"a total has gone backwards"};
    }
    return total - std::exchange(accounted, total);
}

/// The two parts of a text that has a null byte between them.
std::pair<std::string, std::string> split_pair(const std::string& text) {
    const std::size_t end = std::min(text.find('\0'), text.size());
    return {text.substr(0, end), text.substr(std::min(end + 1, text.size()))};
}

bool is_blank(const model::Sample& sample) {
    const auto counted = [](std::int64_t count) { return count > 0; };
    return sample.calls == 0 && sample.exclusive == 0 && sample.longest == model::kNotMeasured &&
           std::none_of(sample.counts.begin(), sample.counts.end(), counted);
}

} // namespace

Ledger::Ledger(const arena::Identity& identity, model::Process process, Dictionary& dictionary)
    : dictionary_{dictionary}, counters_{identity.counters}, offset_{process.begin -
                                                                     identity.started} {
    process.end = process.begin;
    process.pid = identity.pid;
    process.cores = identity.cores;
    process.timer_cost_inner = identity.timer_cost_inner;
    process.timer_cost_outer = identity.timer_cost_outer;
    process.clock = identity.clock.counts_cycles() ? "cycle-counter" : "monotonic";
    description_.process = std::move(process);
    description_.ranks = identity.ranks;
}

void Ledger::read_journal(const arena::View& view) {
    while (auto entry = journal_.next(view)) {
        if (arena::defines_name(entry->kind)) {
            names_.push_back(std::move(*entry));
        } else if (entry->kind == EntryKind::Command) {
            description_.process.command = entry->text;
        } else if (entry->kind == EntryKind::Counter) {
            description_.counters.push_back(printable(entry->text));
        } else if (entry->kind == EntryKind::Warning) {
            add_warning(entry->text);
        } else {
            const bool param = entry->kind == EntryKind::Param;
            set_note(param ? model::NoteKind::Param : model::NoteKind::Metadata, entry->text);
        }
    }
    if (description_.counters.size() != counters_) {
        throw Corrupt{"the counters and their names disagree"};
    }
    description_.process.workers = static_cast<std::int32_t>(view.header().workers.get());
}

void Ledger::add_warning(const std::string& text) {
    description_.notes.push_back({description_.process.key, model::NoteKind::Warning, "", text});
    new_warnings_.push_back(text);
}

void Ledger::set_note(model::NoteKind kind, const std::string& pair) {
    const auto [key, value] = split_pair(pair);
    model::Note note{description_.process.key, kind, key, value};
    for (model::Note& known : description_.notes) {
        if (known.kind == kind && known.key == note.key) {
            known = std::move(note);
            return;
        }
    }
    description_.notes.push_back(std::move(note));
}

const arena::JournalText& Ledger::name(arena::NameId id) const {
    const std::size_t position = static_cast<std::uint32_t>(id) - std::size_t{1};
    if (position >= names_.size()) {
        throw Corrupt{"a name is missing"};
    }
    return names_[position];
}

Slice Ledger::account(const arena::Cut& cut) {
    Slice slice = description_;
    slice.process.end = std::max(slice.process.begin, run_time(cut.label.time));
    if (cut.label.kind == arena::CutKind::Dump) {
        slice.process.step = cut.label.step;
        slice.process.phase =
            cut.label.phase == arena::NameId::None ? "" : name(cut.label.phase).text;
    }
    // The arena lists the newest thread first.
    std::for_each(cut.threads.rbegin(), cut.threads.rend(),
                  [&](const arena::ThreadCut& thread) { account_thread(cut, thread, slice); });
    slice.sort();
    description_.process.begin = description_.process.end = slice.process.end;
    return slice;
}

void Ledger::account_thread(const arena::Cut& cut, const arena::ThreadCut& thread, Slice& slice) {
    const arena::ThreadReading& reading = thread.thread;
    ThreadAccount& account = threads_[reading.number];
    model::Thread& row = account.row;
    row.key = {slice.process.key, static_cast<std::int32_t>(reading.number)};
    row.late = reading.outcome == arena::Outcome::Skipped ? 1 : 0;
    row.elapsed = 0;
    if (row.late != 0) {
        slice.threads.push_back(row);
        return;
    }

    const auto first = static_cast<std::ptrdiff_t>(slice.samples.size());
    account_nodes(thread, account, slice);
    account_values(thread, account, slice);
    account_tallies(thread, account, slice);
    account.latest_cut = cut.epoch;

    // The time since the thread's last event belongs to its innermost region. The thread will
    // record it there itself, so it is an advance that the next cut takes back.
    const Nanoseconds end =
        reading.running != 0 ? std::max(cut.label.time, reading.last_event) : reading.last_event;
    Nanoseconds elapsed = end - reading.origin;
    Nanoseconds advance = end - reading.last_event;
    if (reading.outcome == arena::Outcome::Torn) {
        elapsed = std::max({elapsed, account.elapsed, account.recorded});
        advance = elapsed - account.recorded;
    }
    const auto charge = [&](arena::NodeIndex node, Nanoseconds time) {
        model::Sample blank = blank_sample(reading, account, node);
        const auto same_path = [&](const model::Sample& other) { return other.path == blank.path; };
        auto sample = std::find_if(slice.samples.begin() + first, slice.samples.end(), same_path);
        if (sample == slice.samples.end()) {
            sample = slice.samples.insert(sample, std::move(blank));
        }
        sample->exclusive += time;
    };
    charge(account.advanced_to, -account.advance);
    charge(reading.current, advance);
    account.advanced_to = reading.current;
    account.advance = advance;

    const auto samples = slice.samples.begin() + first;
    if (std::any_of(samples, slice.samples.end(), [](const auto& s) { return s.exclusive < 0; })) {
        throw Corrupt{"a time has gone backwards"};
    }
    slice.samples.erase(std::remove_if(samples, slice.samples.end(), is_blank),
                        slice.samples.end());

    row.elapsed = rise(account.elapsed, elapsed);
    row.end = run_time(end);
    row.open_path = account.nodes[reading.current].path;
    const auto has_any = [&row](const auto& rows) {
        return !rows.empty() && rows.back().key == row.key;
    };
    if (row.elapsed > 0 || has_any(slice.samples) || has_any(slice.values) ||
        has_any(slice.messages) || has_any(slice.calls)) {
        slice.threads.push_back(row);
    }
}

void Ledger::account_nodes(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice) {
    if (thread.counts.size() != thread.nodes.size() * counters_) {
        throw Corrupt{"a thread lacks counts"};
    }
    // A thread that has been idle since the previous cut shows the same generation again.
    const bool fresh = thread.thread.generation >= account.latest_cut;
    const std::int64_t* count = thread.counts.data();
    for (const arena::NodeReading& reading : thread.nodes) {
        NodeAccount& node = node_account(reading, account);
        model::Sample sample = blank_sample(thread.thread, account, reading.index);
        sample.calls = rise(node.calls, reading.calls);
        sample.exclusive = rise(node.exclusive, reading.exclusive);
        account.recorded += sample.exclusive;
        if (fresh && 0 <= reading.shortest && reading.shortest <= reading.longest) {
            sample.shortest = reading.shortest;
            sample.longest = reading.longest;
        }
        for (std::size_t i = 0; i < counters_; ++i) {
            const std::int64_t counted =
                rise(account.counts[reading.index * counters_ + i], *count++);
            if (sample.counts[i] != model::kNotMeasured) {
                sample.counts[i] = counted;
            }
        }
        slice.samples.push_back(std::move(sample));
    }
}

Ledger::NodeAccount& Ledger::node_account(const arena::NodeReading& reading,
                                          ThreadAccount& account) {
    if (reading.index >= arena::kMaxNodes) {
        throw Corrupt{"a node is out of range"};
    }
    if (reading.index >= account.nodes.size()) {
        account.nodes.resize(reading.index + 1);
    }
    account.counts.resize(account.nodes.size() * counters_);
    NodeAccount& node = account.nodes[reading.index];
    if (node.path < 0) {
        if (reading.parent >= reading.index || account.nodes[reading.parent].path < 0) {
            throw Corrupt{"a node has no parent"};
        }
        const arena::JournalText& region = name(reading.region);
        const arena::Traits source = region.traits;
        node.path = dictionary_.paths.intern({
            .parent = account.nodes[reading.parent].path,
            .name = region.text,
            .category = source.category,
            .file = source.file == arena::NameId::None ? "" : name(source.file).text,
            .line = static_cast<std::int32_t>(source.line),
        });
    }
    return node;
}

model::PathId Ledger::path_of(const ThreadAccount& account, arena::NodeIndex node) {
    if (node >= account.nodes.size() || account.nodes[node].path < 0) {
        throw Corrupt{"a thread is in a region that it has not entered"};
    }
    return account.nodes[node].path;
}

model::Sample Ledger::blank_sample(const arena::ThreadReading& thread, const ThreadAccount& account,
                                   arena::NodeIndex node) const {
    model::Sample sample;
    sample.key = account.row.key;
    sample.path = path_of(account, node);
    for (std::size_t i = 0; i < counters_; ++i) {
        sample.counts.push_back((thread.measured >> i & 1U) != 0 ? 0 : model::kNotMeasured);
    }
    return sample;
}

void Ledger::account_values(const arena::ThreadCut& thread, ThreadAccount& account,
                            Slice& slice) const {
    for (const arena::ValueReading& reading : thread.values) {
        if (const std::int64_t count = rise(account.value_counts[reading.name], reading.count)) {
            slice.values.push_back({account.row.key, name(reading.name).text, count, reading.sum,
                                    reading.min, reading.max, reading.last,
                                    run_time(reading.last_time)});
        }
    }
}

void Ledger::account_tallies(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice) {
    using Flow = arena::TallyKey::Flow;
    for (const auto& [cell, key, total_count, total_bytes, total_time, shortest] : thread.tallies) {
        TallyAccount& tally = account.tallies[cell];
        const std::int64_t count = rise(tally.count, total_count);
        if (count == 0) {
            continue;
        }
        const std::int64_t bytes = rise(tally.bytes, total_bytes);
        const Nanoseconds time = rise(tally.time, total_time);
        if (key.flow > Flow::Received || key.size < (key.flow == Flow::None ? kNoSize : 0) ||
            key.size > kLargestSizeClass || key.peer < kOutsideWorld || shortest < 0 ||
            shortest > time) {
            throw Corrupt{"a tally is impossible"};
        }
        const model::PathId path = path_of(account, key.node);
        if (key.site != arena::NameId::None) {
            slice.calls.push_back(
                {account.row.key, path, site(key.site), key.size, count, bytes, time, shortest});
        }
        if (key.flow != Flow::None) {
            const Direction direction =
                key.flow == Flow::Sent ? Direction::Sent : Direction::Received;
            slice.messages.push_back(
                {account.row.key, path, direction, key.peer, key.size, count, bytes});
        }
    }
}

model::SiteId Ledger::site(arena::NameId id) {
    if (const auto known = sites_.find(id); known != sites_.end()) {
        return known->second;
    }
    const auto [module, offset] = split_pair(name(id).text);
    return sites_[id] = dictionary_.intern_site(module, to_integer(offset).value_or(0));
}

} // namespace stepprof::collector
