#include "dump/collector/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::collector {
namespace {

void require(bool condition, const char* damage) {
    if (!condition) {
        throw arena::Corrupt{damage};
    }
}

} // namespace

std::int64_t Ledger::Total::rise(std::int64_t& accounted, std::int64_t now) {
    require(is_figure(now, accounted) && is_figure(sum_ + now - accounted),
            "a total is impossible");
    sum_ += now - accounted;
    return now - std::exchange(accounted, now);
}

Ledger::Ledger(Description& description, Nanoseconds started, Dictionary& dictionary)
    : description_{description}, dictionary_{dictionary}, started_{started},
      began_{description.blank().process.begin}, accounted_until_{began_} {}

Slice Ledger::empty_slice() const {
    Slice slice = description_.blank();
    slice.process.begin = slice.process.end = accounted_until_;
    return slice;
}

/// The clock may have stepped back since the process began.
void Ledger::check_time(Nanoseconds time) const {
    require(started_ - kLargestFigure <= time && time <= latest_ &&
                is_figure(run_time(time), -kLargestFigure),
            "a time is impossible");
}

Slice Ledger::account(const arena::Cut& cut, Nanoseconds latest) {
    latest_ = latest;
    check_time(cut.label.time);
    Slice slice = empty_slice();
    slice.process.end = std::max(slice.process.begin, run_time(cut.label.time));
    if (cut.label.kind == arena::CutKind::Dump) {
        slice.process.step = cut.label.step;
        slice.process.phase =
            cut.label.phase == arena::NameId::None ? "" : description_.name(cut.label.phase).text;
    }
    require(cut.threads.size() >= std::max(threads_.size(), std::size_t{1}), "a thread is missing");
    threads_.resize(cut.threads.size());
    for (std::size_t number = 0; number < threads_.size(); ++number) {
        // The arena lists the newest thread first.
        const arena::ThreadCut& thread = cut.threads[threads_.size() - 1 - number];
        require(thread.thread.number == number, "the threads are out of order");
        account_thread(cut, thread, threads_[number], slice);
    }
    slice.notes = description_.blank().notes;
    slice.sort();
    accounted_until_ = slice.process.end;
    return slice;
}

void Ledger::account_thread(const arena::Cut& cut, const arena::ThreadCut& thread,
                            ThreadAccount& account, Slice& slice) {
    const arena::ThreadReading& reading = thread.thread;
    model::Thread& row = account.row;
    row.key = {slice.process.key, static_cast<std::int32_t>(reading.number)};
    row.late = reading.outcome == arena::Outcome::Skipped ? 1 : 0;
    row.elapsed = 0;
    if (row.late != 0) {
        require(!arena::is_last(cut.label.kind), "a thread has missed the last cut");
        slice.threads.push_back(row);
        return;
    }
    if (reading.outcome == arena::Outcome::Torn && reading.stuck != 0) {
        description_.add_warning(fmt::format(
            "thread {} never came out of an event, as when a signal handler leaves by siglongjmp, "
            "so its later events were ignored",
            reading.number));
    }

    const std::size_t first_sample = slice.samples.size();
    check_time(reading.origin);
    check_time(reading.last_event);
    account_nodes(thread, account, slice);
    account_values(thread, account, slice);
    account_tallies(thread, account, slice);
    account.latest_cut = cut.epoch;
    // The event that a torn thread is in may have changed only one side of each.
    require(reading.outcome == arena::Outcome::Torn ||
                (account.exclusive.get() == reading.last_event - reading.origin &&
                 account.shape + static_cast<std::uint64_t>(account.calls.get()) == reading.check),
            "the calls or times of a thread do not add up");
    charge_open_region(reading, cut.label.time, account, slice, first_sample);

    row.open_path = path_of(account, reading.current);
    const auto has_any = [&row](const auto& rows) {
        return !rows.empty() && rows.back().key == row.key;
    };
    if (row.elapsed > 0 || has_any(slice.samples) || has_any(slice.values) ||
        has_any(slice.messages) || has_any(slice.calls)) {
        slice.threads.push_back(row);
    }
}

/// The time since the thread's last event belongs to its innermost region. The thread will record
/// it there itself, so it is an advance that the next cut takes back.
void Ledger::charge_open_region(const arena::ThreadReading& thread, Nanoseconds cut_time,
                                ThreadAccount& account, Slice& slice,
                                std::size_t first_sample) const {
    const Nanoseconds end =
        thread.running != 0 ? std::max(cut_time, thread.last_event) : thread.last_event;
    Nanoseconds elapsed = end - thread.origin;
    if (thread.outcome == arena::Outcome::Torn) {
        elapsed = std::max({elapsed, account.elapsed, account.exclusive.get()});
    }
    require(is_figure(elapsed, account.elapsed), "a time has gone backwards");
    account.row.elapsed = elapsed - std::exchange(account.elapsed, elapsed);
    account.row.end = run_time(end);

    std::vector<model::Sample>& samples = slice.samples;
    const auto own = [&] { return samples.begin() + static_cast<std::ptrdiff_t>(first_sample); };
    const auto charge = [&](arena::NodeIndex node, Nanoseconds time) {
        model::Sample blank = blank_sample(thread, account, node);
        const auto same_path = [&](const model::Sample& other) { return other.path == blank.path; };
        auto sample = std::find_if(own(), samples.end(), same_path);
        if (sample == samples.end()) {
            sample = samples.insert(sample, std::move(blank));
        }
        sample->exclusive += time;
    };
    charge(account.advanced_to, -account.advance);
    account.advanced_to = thread.current;
    account.advance = elapsed - account.exclusive.get();
    charge(account.advanced_to, account.advance);

    require(std::all_of(own(), samples.end(),
                        [elapsed](const model::Sample& sample) {
                            return sample.exclusive >= 0 && sample.longest <= elapsed;
                        }),
            "the time of a region is impossible");
    samples.erase(std::remove_if(own(), samples.end(),
                                 [](const model::Sample& sample) {
                                     return is_blank(sample) &&
                                            sample.longest == model::kNotMeasured;
                                 }),
                  samples.end());
}

void Ledger::account_nodes(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice) {
    const std::size_t width = counters();
    require(thread.counts.size() == thread.nodes.size() * width, "a thread lacks counts");
    // A thread that has been idle since the previous cut shows the same generation again.
    const bool fresh = thread.thread.generation >= account.latest_cut;
    const std::int64_t* count = thread.counts.data();
    for (const arena::NodeReading& reading : thread.nodes) {
        NodeAccount& node = node_account(reading, account);
        model::Sample sample = blank_sample(thread.thread, account, reading.index);
        sample.calls = account.calls.rise(node.calls, reading.calls);
        sample.exclusive = account.exclusive.rise(node.exclusive, reading.exclusive);
        if (fresh && 0 <= reading.shortest && reading.shortest <= reading.longest) {
            sample.shortest = reading.shortest;
            sample.longest = reading.longest;
        }
        for (std::size_t i = 0; i < width; ++i) {
            const std::int64_t counted =
                account.counter_totals[i].rise(account.counts[reading.index * width + i], *count++);
            if (sample.counts[i] != model::kNotMeasured) {
                sample.counts[i] = counted;
            }
        }
        slice.samples.push_back(std::move(sample));
    }
}

Ledger::NodeAccount& Ledger::node_account(const arena::NodeReading& reading,
                                          ThreadAccount& account) {
    // Nodes turn up in order, but for the one that is made in case of overflow.
    require(reading.index <= account.nodes.size() + arena::kOverflowNode, "a node is out of order");
    if (reading.index >= account.nodes.size()) {
        account.nodes.resize(reading.index + 1);
    }
    account.counts.resize(account.nodes.size() * counters());
    NodeAccount& node = account.nodes[reading.index];
    if (node.path < 0) {
        const arena::JournalText& region = description_.name(reading.region);
        const arena::Traits source = region.traits;
        const model::PathId parent = path_of(account, reading.parent);
        node.depth = account.nodes[reading.parent].depth + 1;
        require(node.depth <= model::kDeepestPath, "a path is too deep");
        node.path = dictionary_.paths.intern({
            .parent = parent,
            .name = region.text,
            .category = source.category,
            .file = source.file == arena::NameId::None ? "" : description_.name(source.file).text,
            .line = static_cast<std::int32_t>(source.line),
        });
        account.shape += arena::check_of(reading.index, reading.parent, reading.region);
    }
    return node;
}

model::PathId Ledger::path_of(const ThreadAccount& account, arena::NodeIndex node) {
    require(node < account.nodes.size() && account.nodes[node].path >= 0, "a node is missing");
    return account.nodes[node].path;
}

model::Sample Ledger::blank_sample(const arena::ThreadReading& thread, const ThreadAccount& account,
                                   arena::NodeIndex node) const {
    model::Sample sample;
    sample.key = account.row.key;
    sample.path = path_of(account, node);
    for (std::size_t i = 0; i < counters(); ++i) {
        sample.counts.push_back((thread.measured >> i & 1U) != 0 ? 0 : model::kNotMeasured);
    }
    return sample;
}

void Ledger::account_values(const arena::ThreadCut& thread, ThreadAccount& account,
                            Slice& slice) const {
    for (const arena::ValueReading& reading : thread.values) {
        if (const std::int64_t count =
                account.values.rise(account.value_counts[reading.name], reading.count)) {
            check_time(reading.last_time);
            slice.values.push_back({account.row.key, description_.name(reading.name).text, count,
                                    count == reading.count ? reading.total : reading.sum,
                                    reading.min, reading.max, reading.last,
                                    run_time(reading.last_time)});
        }
    }
}

void Ledger::account_tallies(const arena::ThreadCut& thread, ThreadAccount& account, Slice& slice) {
    using Flow = arena::TallyKey::Flow;
    for (const auto& [cell, key, total_count, total_bytes, total_time, shortest] : thread.tallies) {
        TallyAccount& tally = account.tallies[cell];
        const std::int64_t count = account.tally_counts.rise(tally.count, total_count);
        if (count == 0) {
            continue;
        }
        const std::int64_t bytes = account.tally_bytes.rise(tally.bytes, total_bytes);
        const Nanoseconds time = account.tally_time.rise(tally.time, total_time);
        require(key.flow <= Flow::Received && key.size >= (key.flow == Flow::None ? kNoSize : 0) &&
                    key.size <= kLargestSizeClass && key.peer >= kOutsideWorld &&
                    key.peer < kMaxRanks && shortest >= 0 && shortest <= time,
                "a tally is impossible");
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
    const auto [module, offset] = description_.call_site(id);
    return sites_[id] = dictionary_.intern_site(module, offset);
}

} // namespace stepprof::collector
