#include "analysis/signature/reader.hpp"

#include "analysis/query/profile.hpp"
#include "analysis/query/waiting.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::signature {
namespace {

using analysis::Waiting;

/// How often a program polls or meets a taken lock depends on the machine.
bool has_intrinsic_calls(const model::Path& path) {
    const std::string& name = path.name;
    const bool polls = is_mpi(path.category) &&
                       (name.starts_with("MPI_Test") || name == "MPI_Iprobe" ||
                        name == "MPI_Improbe" || name == "MPI_Waitsome" || name == "MPI_Win_test");
    return !polls && path.category != Category::Lock && path.category != Category::OpenMpWait &&
           path.category != Category::Profiler;
}

bool is_idle(const model::Sample& sample) {
    return sample.path == model::kEmptyPath && sample.key.thread != 0;
}

/// The position of the first of these counters that the snapshot has, whatever their case.
std::optional<std::size_t> find_counter(const model::Snapshot& snapshot,
                                        const std::vector<std::string>& names) {
    for (const std::string& name : names) {
        for (std::size_t i = 0; i < snapshot.counters.size(); ++i) {
            if (lower_case(snapshot.counters[i]) == lower_case(name)) {
                return i;
            }
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> find_flop_counter(const model::Snapshot& snapshot) {
    return find_counter(snapshot, {"PAPI_FP_OPS", "PAPI_DP_OPS", "PAPI_SP_OPS"});
}

double count_in(const model::Sample& sample, std::optional<std::size_t> counter) {
    return counter ? static_cast<double>(std::max<std::int64_t>(sample.counts[*counter], 0)) : 0;
}

void add_at(std::vector<double>& sums, std::size_t position, std::int64_t amount) {
    sums.resize(std::max(sums.size(), position + 1));
    sums[position] += static_cast<double>(amount);
}

/// Calls `take` with each of a table's rows that belongs to a target.
template <class Rows, class Targets, class Take>
void for_targeted(const Rows& rows, const Targets& targets, Take take) {
    for (const auto& row : rows) {
        if (const auto target = targets.find(row.key.owner); target != targets.end()) {
            take(row, *target->second.signature);
        }
    }
}

} // namespace

std::vector<Interval> Reader::add(const model::Snapshot& snapshot) {
    analysis::require_ranks(snapshot, "telling how ranks behave");
    counters_.insert(snapshot.counters.begin(), snapshot.counters.end());
    const Targets targets = enter(snapshot);
    add_calls(snapshot, targets);
    add_effort(snapshot, targets);
    add_values(snapshot, targets);
    add_traffic(snapshot, targets);
    return take_before(snapshot.header.index);
}

std::vector<Interval> Reader::flush() {
    return take_before(std::numeric_limits<std::int64_t>::max());
}

void Reader::require_work() const {
    if (source_.work && !work_) {
        throw Error{"the run has no value " + quote(*source_.work) + "; " +
                    nearest_name(*source_.work, values_, "values")};
    }
}

void Reader::require_clock() const {
    const std::string wanted = source_.clock.value_or("");
    const auto matches = [&](const auto& name) { return lower_case(name) == lower_case(wanted); };
    if (source_.clock && std::none_of(counters_.begin(), counters_.end(), matches)) {
        throw Error{"the run has no counter " + quote(wanted) + "; " +
                    (counters_.empty() ? "record it with --counters " + printable(wanted)
                                       : nearest_name(wanted, counters_, "counters"))};
    }
}

std::vector<Interval> Reader::take_before(std::int64_t index) {
    std::vector<Interval> whole;
    while (!pending_.empty() && pending_.begin()->first < index) {
        whole.push_back(std::move(pending_.extract(pending_.begin()).mapped()));
    }
    std::erase_if(whole, [](const Interval& interval) { return interval.ranks.empty(); });
    return whole;
}

Reader::Targets Reader::enter(const model::Snapshot& snapshot) {
    Targets targets;
    for (const model::Process& process : snapshot.processes) {
        if (process.key.process != 0) {
            continue;
        }
        Interval& interval = pending_[process.index];
        if (process.left_out != 0 || !analysis::selects(source_.selection, process)) {
            ++interval.left_out;
            continue;
        }
        interval.index = process.index;
        interval.job_ranks = snapshot.header.ranks;
        interval.merged |= process.first_index != process.index;
        if (process.ending == model::Ending::Dump && !interval.dumped) {
            interval.dumped = true;
            interval.phase = process.phase;
            interval.step = process.step;
        }
        Signature& signature = interval.ranks[process.key.rank];
        signature.elapsed += static_cast<double>(process.end - process.begin);
        targets[process.key] = {&interval, &signature};
    }
    return targets;
}

std::size_t Reader::position_of(const std::string& region) {
    const auto [known, is_new] = region_positions_.try_emplace(region, regions_.size());
    if (is_new) {
        regions_.push_back(region);
    }
    return known->second;
}

void Reader::add_calls(const model::Snapshot& snapshot, const Targets& targets) {
    const std::vector<Waiting> waiting = analysis::waiting_paths(snapshot.paths);
    for_targeted(snapshot.samples, targets, [&](const model::Sample& sample, Signature& sums) {
        const auto id = static_cast<std::size_t>(sample.path);
        const model::Path& path = snapshot.paths[id];
        if (is_idle(sample) || !has_intrinsic_calls(path)) {
            return;
        }
        sums.counts[kCalls] += static_cast<double>(sample.calls);
        if (source_.by_region) {
            const std::size_t region = position_of(path.name);
            add_at(sums.region_calls, region, sample.calls);
            add_at(sums.region_times, region, waiting[id] == Waiting::No ? sample.exclusive : 0);
        }
    });
}

void Reader::add_effort(const model::Snapshot& snapshot, const Targets& targets) const {
    const std::vector<Waiting> waiting = analysis::waiting_paths(snapshot.paths);
    const std::vector<bool> start_up = analysis::start_up_paths(snapshot.paths);
    const auto clock = find_counter(snapshot, {source_.clock.value_or("")});
    const auto instructions = find_counter(snapshot, {"PAPI_TOT_INS", "perf::INSTRUCTIONS"});
    const auto flops = find_flop_counter(snapshot);
    std::map<model::ThreadKey, double> busy;
    for_targeted(snapshot.samples, targets, [&](const model::Sample& sample, Signature& sums) {
        const auto id = static_cast<std::size_t>(sample.path);
        const auto wall = static_cast<double>(sample.exclusive);
        sums.elapsed -= start_up[id] ? wall : 0;
        targets.at(sample.key.owner).interval->held |=
            snapshot.paths[id].category == Category::Profiler;
        if (is_idle(sample) || waiting[id] != Waiting::No) {
            return;
        }
        if (source_.clock && (!clock || sample.counts[*clock] == model::kNotMeasured)) {
            targets.at(sample.key.owner).interval->timed = false;
        }
        sums.instructions += count_in(sample, instructions);
        sums.flops += count_in(sample, flops);
        busy[sample.key] += source_.clock ? count_in(sample, clock) : wall;
        sums.busy = std::max(sums.busy, busy[sample.key]);
    });
}

void Reader::add_values(const model::Snapshot& snapshot, const Targets& targets) {
    constexpr double most = 1e50; // So that no sum or product overflows.
    std::set<std::string> io_values;
    for (const model::Path& path : snapshot.paths) {
        if (path.category == Category::Io) {
            io_values.insert(path.name + " bytes");
        }
    }
    const bool flops_are_counted = find_flop_counter(snapshot).has_value();
    for_targeted(snapshot.values, targets, [&](const model::Value& value, Signature& sums) {
        const double amount = value.sum > 0 ? std::min(value.sum, most) : 0;
        if (io_values.contains(value.name)) {
            sums.counts[kIoBytes] += amount;
            return;
        }
        values_.insert(value.name);
        const std::string word = lower_case(value.name);
        if (!work_ &&
            (source_.work ? value.name == source_.work : word == "flops" || word == "work")) {
            work_ = value.name;
        }
        sums.counts[kWork] += value.name == work_ ? amount : 0;
        sums.flops += word == "flops" && !flops_are_counted ? amount : 0;
    });
}

void Reader::add_traffic(const model::Snapshot& snapshot, const Targets& targets) {
    const auto add_messages = [](const auto& row, Signature& sums) {
        sums.counts[kMessages] += static_cast<double>(row.count);
        sums.counts[kBytes] += static_cast<double>(row.bytes);
    };
    for_targeted(snapshot.messages, targets, add_messages);
    for_targeted(snapshot.calls, targets, [&](const model::Calls& calls, Signature& sums) {
        const Category category = snapshot.paths[static_cast<std::size_t>(calls.path)].category;
        if (category == Category::MpiCollective ||
            (category == Category::MpiOneSided && calls.size != kNoSize)) {
            add_messages(calls, sums);
        } else if (category == Category::Io) {
            sums.counts[kIoBytes] += static_cast<double>(calls.bytes);
        }
    });
}

} // namespace stepprof::signature
