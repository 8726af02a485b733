#include "dump/collector/ledger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace stepprof::collector {
namespace {

/// Out of line, so that the checks of each node and event stay small enough to be inlined.
[[noreturn, gnu::noinline]] void reject(const char* damage) {
    throw arena::Corrupt{damage};
}

void require(bool condition, const char* damage) {
    if (!condition) {
        reject(damage);
    }
}

/// Two more are for the regions that were innermost at this cut and the last.
std::size_t most_samples_of(const arena::ThreadCut& thread) {
    return thread.nodes.size() + thread.thinnings.size() + 2;
}

} // namespace

std::int64_t Ledger::Total::rise(std::int64_t& accounted, std::int64_t now) {
    require(is_figure(now, accounted) && is_figure(sum_ + now - accounted),
            "a total is impossible");
    sum_ += now - accounted;
    return now - std::exchange(accounted, now);
}

Ledger::Ledger(Description& description, Regions& regions, Nanoseconds started,
               Dictionary& dictionary)
    : description_{description}, regions_{regions}, dictionary_{dictionary}, started_{started},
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

Nanoseconds Ledger::checked_run_time(Nanoseconds time) const {
    check_time(time);
    return run_time(time);
}

Ledger::Place Ledger::place_of(std::uint32_t thread, arena::NodeIndex node) const {
    const ThreadAccount& account = threads_[thread];
    const model::PathId path = path_of(account, node);
    return {path, account.nodes[node].kept && path != model::kEmptyPath};
}

std::vector<model::Stack> Ledger::stacks() const {
    const model::PathTable& paths = dictionary_.paths;
    std::vector<model::Stack> stacks;
    for (const ThreadAccount& account : threads_) {
        if (const auto last_event = account.last_event) {
            model::PathId placed = account.row.open_path;
            while (placed != model::kEmptyPath && paths[placed].file.empty()) {
                placed = paths[placed].parent;
            }
            stacks.push_back(
                {account.row.key.thread,
                 std::clamp(accounted_until_ - *last_event, Nanoseconds{0}, kLargestFigure),
                 paths[placed].file, std::max(paths[placed].line, 0),
                 model::names_along(paths.all(), account.row.open_path)});
        }
    }
    return stacks;
}

Slice Ledger::account(const arena::Cut& cut, Nanoseconds latest) {
    latest_ = latest;
    check_time(cut.label.time);
    Slice slice = empty_slice();
    slice.process.end = std::max(slice.process.begin, run_time(cut.label.time));
    slice.process.resident =
        is_figure(cut.label.resident) ? cut.label.resident : model::kNotMeasured;
    if (cut.label.kind == arena::CutKind::Dump) {
        slice.process.step = cut.label.step;
        slice.process.phase =
            cut.label.phase == arena::NameId::None ? "" : description_.name(cut.label.phase).text;
    }
    require(cut.threads.size() >= std::max(threads_.size(), std::size_t{1}), "a thread is missing");
    threads_.resize(cut.threads.size());
    if (threads_.size() > 1) {
        slice.samples.reserve(std::transform_reduce(cut.threads.begin(), cut.threads.end(),
                                                    std::size_t{0}, std::plus{}, most_samples_of));
    }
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

    check_time(reading.origin);
    check_time(reading.last_event);
    Slice own;
    own.samples.reserve(most_samples_of(thread));
    account_nodes(thread, account, own);
    account_thinnings(thread, account, own);
    account_values(thread, account, own);
    account_tallies(thread, account, own);
    own.sort(); // Several nodes may have one path.
    account.latest_cut = cut.epoch;
    // The event that a torn thread is in may have changed only one side of each.
    require(reading.outcome == arena::Outcome::Torn ||
                (account.exclusive.get() == reading.last_event - reading.origin &&
                 account.shape + static_cast<std::uint64_t>(account.calls.get()) == reading.check),
            "the calls or times of a thread do not add up");
    charge_open_region(reading, cut.label.time, account, own.samples);

    row.open_path = path_of(account, reading.current);
    account.last_event =
        reading.running != 0 ? std::optional{run_time(reading.last_event)} : std::nullopt;
    if (row.elapsed > 0 || !own.samples.empty() || !own.values.empty() || !own.messages.empty() ||
        !own.calls.empty() || !own.estimates.empty()) {
        slice.threads.push_back(row);
    }
    append(slice.samples, own.samples);
    append(slice.values, own.values);
    append(slice.messages, own.messages);
    append(slice.calls, own.calls);
    append(slice.estimates, own.estimates);
}

/// The time since the thread's last event belongs to its innermost region. The thread will record
/// it there itself, so it is an advance that the next cut takes back.
void Ledger::charge_open_region(const arena::ThreadReading& thread, Nanoseconds cut_time,
                                ThreadAccount& account, std::vector<model::Sample>& samples) const {
    const Nanoseconds end =
        thread.running != 0 ? std::max(cut_time, thread.last_event) : thread.last_event;
    Nanoseconds elapsed = end - thread.origin;
    if (thread.outcome == arena::Outcome::Torn) {
        elapsed = std::max({elapsed, account.elapsed, account.exclusive.get()});
    }
    require(is_figure(elapsed, account.elapsed), "a time has gone backwards");
    account.row.elapsed = elapsed - std::exchange(account.elapsed, elapsed);
    account.row.end = run_time(end);

    const auto charge = [&](arena::NodeIndex node, Nanoseconds time) {
        model::Sample blank = blank_sample(thread, account, node);
        const auto same_path = [&](const model::Sample& other) { return other.path == blank.path; };
        auto sample = std::find_if(samples.begin(), samples.end(), same_path);
        if (sample == samples.end()) {
            sample = samples.insert(sample, std::move(blank));
        }
        sample->exclusive += time;
    };
    charge(account.advanced_to, -account.advance);
    account.advanced_to = thread.current;
    account.advance = elapsed - account.exclusive.get();
    charge(account.advanced_to, account.advance);

    require(std::all_of(samples.begin(), samples.end(),
                        [elapsed](const model::Sample& sample) {
                            return sample.exclusive >= 0 && sample.longest <= elapsed;
                        }),
            "the time of a region is impossible");
    std::erase_if(samples, [](const model::Sample& sample) {
        return is_blank(sample) && sample.longest == model::kNotMeasured;
    });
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
        const std::int64_t calls = account.calls.rise(node.calls, reading.calls);
        sample.calls = node.kept ? calls : 0;
        sample.exclusive = account.exclusive.rise(node.exclusive, reading.exclusive);
        if (fresh && node.kept && 0 <= reading.shortest && reading.shortest <= reading.longest) {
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
        node.path = path_of(account, reading.parent);
        node.depth = static_cast<std::uint16_t>(account.nodes[reading.parent].depth + 1);
        require(node.depth <= model::kDeepestPath, "a path is too deep");
        std::optional<model::Path> region = regions_.find(reading.region);
        node.kept = region.has_value();
        if (region) {
            region->parent = node.path;
            node.path = dictionary_.paths.intern(*region);
        }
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
        if (!account.nodes[key.node].kept) {
            continue;
        }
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

void Ledger::account_thinnings(const arena::ThreadCut& thread, ThreadAccount& account,
                               Slice& slice) const {
    for (const arena::ThinningReading& reading : thread.thinnings) {
        model::Estimate& so_far = account.thinnings[reading.cell];
        const model::Estimate rise{
            .key = account.row.key,
            .path = path_of(account, reading.node),
            .payer = path_of(account, reading.payer),
            .calls = account.calls.rise(so_far.calls, reading.calls),
            .probes = account.probes.rise(so_far.probes, reading.probes),
            .weight = account.weight.rise(so_far.weight, reading.weight),
            .weighted_time =
                account.weighted_time.rise(so_far.weighted_time, reading.weighted_time),
            .variance =
                std::fmax(0, reading.variance - std::exchange(so_far.variance, reading.variance)),
        };
        if (account.nodes[reading.node].kept && (rise.calls > 0 || rise.probes > 0)) {
            require(rise.payer < rise.path, "an estimate is impossible");
            slice.samples.push_back(blank_sample(thread.thread, account, reading.node));
            slice.samples.back().calls = rise.calls;
            slice.estimates.push_back(rise);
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
