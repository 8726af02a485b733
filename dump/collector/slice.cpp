#include "dump/collector/slice.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>
#include <tuple>

namespace stepprof::collector {
namespace {

auto order_of(const model::Thread& row) {
    return std::tie(row.key.thread);
}
auto order_of(const model::Sample& row) {
    return std::tie(row.key.thread, row.path);
}
auto order_of(const model::Value& row) {
    return std::tie(row.key.thread, row.name);
}

auto order_of(const model::Messages& row) {
    return std::tie(row.key.thread, row.path, row.direction, row.peer, row.size);
}
auto order_of(const model::Calls& row) {
    return std::tie(row.key.thread, row.path, row.site, row.size);
}
auto order_of(const model::Estimate& row) {
    return std::tie(row.key.thread, row.path, row.payer);
}
auto order_of(const model::Hits& row) {
    return std::tie(row.path);
}

constexpr auto kInOrder = [](const auto& left, const auto& right) {
    return order_of(left) < order_of(right);
};

void add(model::Thread& row, const model::Thread& later) {
    const Nanoseconds elapsed = row.elapsed + later.elapsed;
    row = later;
    row.elapsed = elapsed;
}
void add(auto& row, const auto& later) {
    row.add(later);
}

/// Moves the earlier rows into `later`. Both lists are in order, and so is the result. One slice
/// mostly has the rows of the last, so those are added up where they are.
template <class Row>
void merge_from(std::vector<Row>& earlier, std::vector<Row>& later) {
    std::vector<Row> added;
    auto next = earlier.begin();
    for (Row& row : later) {
        next = std::find_if(next, earlier.end(),
                            [&row](const Row& old) { return !kInOrder(old, row); });
        if (next != earlier.end() && order_of(*next) == order_of(row)) {
            add(*next, row);
        } else {
            added.push_back(std::move(row));
        }
    }
    const std::ptrdiff_t known = std::ssize(earlier);
    append(earlier, added);
    std::inplace_merge(earlier.begin(), earlier.begin() + known, earlier.end(), kInOrder);
    later = std::move(earlier);
}

/// Several tallies, or a node and its twin past the limit on depth, may be parts of one row.
template <class Row>
void sort_rows(std::vector<Row>& rows) {
    const auto out_of_order = [](const Row& left, const Row& right) {
        return !kInOrder(left, right);
    };
    if (std::adjacent_find(rows.begin(), rows.end(), out_of_order) == rows.end()) {
        return;
    }
    std::sort(rows.begin(), rows.end(), kInOrder);
    auto last = rows.begin();
    for (auto row = last + 1; row != rows.end(); ++row) {
        if (order_of(*last) == order_of(*row)) {
            add(*last, *row);
        } else if (++last != row) {
            *last = std::move(*row);
        }
    }
    rows.erase(last + 1, rows.end());
}

// Each of these takes `part` away from `row`, and returns whether it was there to take.

bool take(std::int64_t& figure, std::int64_t part) {
    return (figure -= part) >= 0;
}
bool take(model::Thread& row, const model::Thread& part) {
    return take(row.elapsed, part.elapsed);
}
bool take(model::Sample& row, const model::Sample& part) {
    for (std::size_t i = 0; i < row.counts.size(); ++i) {
        if (part.counts[i] == model::kNotMeasured || !take(row.counts[i], part.counts[i])) {
            row.counts[i] = model::kNotMeasured;
        }
    }
    return take(row.calls, part.calls) && take(row.exclusive, part.exclusive);
}
bool take(model::Value& row, const model::Value& part) {
    row.sum -= part.sum;
    return take(row.count, part.count);
}
bool take(model::Messages& row, const model::Messages& part) {
    return take(row.count, part.count) && take(row.bytes, part.bytes);
}
bool take(model::Calls& row, const model::Calls& part) {
    return take(row.count, part.count) && take(row.bytes, part.bytes) && take(row.time, part.time);
}
bool take(model::Estimate& row, const model::Estimate& part) {
    row.variance = std::fmax(0, row.variance - part.variance);
    return take(row.calls, part.calls) && take(row.probes, part.probes) &&
           take(row.weight, part.weight) && take(row.weighted_time, part.weighted_time);
}

bool is_spent(const model::Estimate& row) {
    return row.calls == 0 && row.probes == 0;
}
bool is_spent(const model::Thread& /*row*/) {
    return false;
}
bool is_spent(const model::Sample& row) {
    return is_blank(row);
}
bool is_spent(const auto& row) {
    return row.count == 0;
}

template <class Row>
bool deduct_rows(std::vector<Row>& rows, std::vector<Row>& published,
                 const std::set<std::int32_t>& threads) {
    const auto is_due = [&threads](const Row& part) { return threads.contains(part.key.thread); };
    bool enough = true;
    for (const Row& part : published) {
        if (is_due(part) && !is_spent(part)) {
            const auto row = std::lower_bound(rows.begin(), rows.end(), part, kInOrder);
            enough = enough && row != rows.end() && !kInOrder(part, *row) && take(*row, part);
        }
    }
    std::erase_if(published, is_due);
    std::erase_if(rows, [](const Row& row) { return is_spent(row); });
    return enough;
}

} // namespace

bool is_blank(const model::Sample& sample) {
    const auto counted = [](std::int64_t count) { return count > 0; };
    return sample.calls == 0 && sample.exclusive == 0 &&
           std::none_of(sample.counts.begin(), sample.counts.end(), counted);
}

model::SiteId Dictionary::intern_site(const std::string& module, std::int64_t offset) {
    const auto [id, added] = site_ids_.try_emplace({module, offset}, sites.size());
    if (added) {
        sites.push_back({module, offset});
    }
    return id->second;
}

void Slice::sort() {
    sort_rows(threads);
    sort_rows(samples);
    sort_rows(values);
    sort_rows(messages);
    sort_rows(calls);
    sort_rows(estimates);
    sort_rows(hits);
}

void Slice::extend(Slice later) {
    later.process.begin = process.begin;
    later.process.first_index = process.first_index;
    later.process.left_out &= process.left_out;
    if (later.process.resident == model::kNotMeasured) {
        later.process.resident = process.resident;
    }
    merge_from(threads, later.threads);
    merge_from(samples, later.samples);
    merge_from(values, later.values);
    merge_from(messages, later.messages);
    merge_from(calls, later.calls);
    merge_from(estimates, later.estimates);
    merge_from(hits, later.hits);
    *this = std::move(later);
}

void Slice::leave_out() {
    process.left_out = 1;
    for (model::Thread& thread : threads) {
        thread.elapsed = 0;
    }
    samples.clear();
    values.clear();
    messages.clear();
    calls.clear();
    estimates.clear();
    hits.clear();
}

void Slice::align_counts(const std::vector<std::string>& wanted) {
    if (counters == wanted) {
        return;
    }
    for (model::Sample& sample : samples) {
        std::vector<std::int64_t> counts;
        for (const std::string& counter : wanted) {
            const auto column = std::find(counters.begin(), counters.end(), counter);
            counts.push_back(
                column != counters.end()
                    ? sample.counts[static_cast<std::size_t>(column - counters.begin())]
                    : model::kNotMeasured);
        }
        sample.counts = std::move(counts);
    }
    counters = wanted;
}

bool Slice::deduct(Slice& published) {
    published.align_counts(counters);
    std::set<std::int32_t> taken;
    for (const model::Thread& thread : threads) {
        if (thread.late == 0) {
            taken.insert(thread.key.thread);
        }
    }
    return deduct_rows(threads, published.threads, taken) &&
           deduct_rows(samples, published.samples, taken) &&
           deduct_rows(values, published.values, taken) &&
           deduct_rows(messages, published.messages, taken) &&
           deduct_rows(calls, published.calls, taken) &&
           deduct_rows(estimates, published.estimates, taken);
}

std::size_t Slice::rough_size() const {
    constexpr std::size_t overhead = 1024;
    std::size_t size =
        overhead + process.command.size() + threads.size() * sizeof(model::Thread) +
        samples.size() * (sizeof(model::Sample) + 8 * counters.size()) +
        values.size() * sizeof(model::Value) + messages.size() * sizeof(model::Messages) +
        calls.size() * sizeof(model::Calls) + estimates.size() * sizeof(model::Estimate) +
        hits.size() * sizeof(model::Hits);
    for (const model::Note& note : notes) {
        size += sizeof note + note.key.size() + note.value.size();
    }
    return size;
}

void accumulate(std::optional<Slice>& sum, Slice later) {
    if (sum) {
        sum->align_counts(later.counters);
        sum->extend(std::move(later));
    } else {
        sum = std::move(later);
    }
}

} // namespace stepprof::collector
