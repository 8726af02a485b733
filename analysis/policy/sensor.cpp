#include "analysis/policy/sensor.hpp"

#include "analysis/query/profile_builder.hpp"
#include "analysis/statistics/median.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::policy {
namespace {

double combined(Sensor::Over over, const std::vector<double>& chosen,
                const std::vector<double>& all) {
    const auto [least, greatest] = std::minmax_element(chosen.begin(), chosen.end());
    const double mean = analysis::mean(chosen);
    switch (over) {
    case Sensor::Over::Min:
        return *least;
    case Sensor::Over::Max:
        return *greatest;
    case Sensor::Over::Sum:
        return mean * static_cast<double>(chosen.size());
    case Sensor::Over::Imbalance:
        return mean != 0 ? *greatest / mean - 1 : 0;
    case Sensor::Over::Relative:
        return analysis::mean(all) != 0 ? mean / analysis::mean(all) : 1;
    case Sensor::Over::Mean:
        break;
    }
    return mean;
}

} // namespace

Readings::Readings(const analysis::Period& period) {
    analysis::ProfileBuilder builder{
        {.selection = {}, .by = {.rank = true}, .flat = true, .sampled = true}};
    for (const model::Snapshot& snapshot : period.snapshots) {
        builder.add(snapshot);
        for (const model::Messages& messages : snapshot.messages) {
            if (messages.direction == Direction::Sent) {
                sent_[messages.key.owner.rank].add(messages);
            }
        }
    }
    profile_ = std::move(builder).finish();
    step_ = period.label() != nullptr ? period.label()->step : 0;
}

const analysis::Row* Readings::row_of(const analysis::Section& section,
                                      const std::string& region) const {
    const auto row =
        std::find_if(section.rows.begin(), section.rows.end(), [&](const auto& candidate) {
            return profile_.paths[candidate.path].name == region;
        });
    return row != section.rows.end() ? &*row : nullptr;
}

std::optional<double> Readings::on_rank(const Sensor& sensor,
                                        const analysis::Section& section) const {
    using enum Sensor::Kind;
    const auto exactly = [](std::int64_t count) {
        return std::optional{static_cast<double>(count)};
    };
    const auto sent = sent_.find(section.group.rank);
    const analysis::Row* row = row_of(section, sensor.region);
    const analysis::Row region = row != nullptr ? *row : analysis::Row{};
    switch (sensor.kind) {
    case Elapsed:
        return ratio(section.elapsed, kSecond);
    case Time:
        return ratio(region.lead_inclusive, kSecond);
    case SelfTime:
        return ratio(region.basis == analysis::Row::Basis::Sampled ? region.exclusive
                                                                   : region.lead_exclusive,
                     kSecond);
    case Calls:
        return exactly(region.calls);
    case Messages:
    case Bytes:
        return exactly(sent == sent_.end()    ? 0
                       : sensor.kind == Bytes ? sent->second.bytes
                                              : sent->second.count);
    case Memory:
        return section.resident ? exactly(*section.resident) : std::nullopt;
    case Step:
        return exactly(step_);
    case Value:
        for (const model::Value& value : section.values) {
            if (value.name == sensor.name && std::isfinite(value.last)) {
                return value.last;
            }
        }
        return std::nullopt;
    case Counter:
        break;
    }
    const auto position = static_cast<std::size_t>(
        std::find(profile_.counters.begin(), profile_.counters.end(), sensor.name) -
        profile_.counters.begin());
    if (position == profile_.counters.size() || row == nullptr) {
        return position < profile_.counters.size() ? exactly(0) : std::nullopt;
    }
    const auto& counts = row->counters[position];
    return counts ? exactly(counts->inclusive) : std::nullopt;
}

std::optional<double> Readings::of(const Sensor& sensor) const {
    const Selection wanted{{}, {}, sensor.ranks};
    std::vector<double> all;
    std::vector<double> chosen;
    bool has_region = sensor.region.empty();
    for (const analysis::Section& section : profile_.sections) {
        has_region |= row_of(section, sensor.region) != nullptr;
        if (const auto number = on_rank(sensor, section)) {
            all.push_back(*number);
            if (wanted.has_rank(section.group.rank)) {
                chosen.push_back(*number);
            }
        }
    }
    const double number = has_region && !chosen.empty() ? combined(sensor.over, chosen, all) : NAN;
    return std::isfinite(number) ? std::optional{number} : std::nullopt;
}

std::string Readings::why_not(const Sensor& sensor) const {
    std::set<std::string> regions;
    std::set<std::string> names{profile_.counters.begin(), profile_.counters.end()};
    if (sensor.kind == Sensor::Kind::Value) {
        names.clear();
    }
    for (const analysis::Section& section : profile_.sections) {
        for (const analysis::Row& row : section.rows) {
            regions.insert(profile_.paths[row.path].name);
        }
        for (const model::Value& value : section.values) {
            if (sensor.kind == Sensor::Kind::Value) {
                names.insert(value.name);
            }
        }
    }
    regions.erase("");
    if (!sensor.region.empty() && !regions.contains(sensor.region)) {
        return "there is no region " + quote(sensor.region) + "; " +
               nearest_name(sensor.region, regions, "regions");
    }
    if (!sensor.name.empty() && !names.contains(sensor.name)) {
        const bool is_value = sensor.kind == Sensor::Kind::Value;
        return (is_value ? "there is no value " : "there is no counter ") + quote(sensor.name) +
               "; " + nearest_name(sensor.name, names, is_value ? "values" : "counters");
    }
    return "none of its ranks has a finite figure";
}

} // namespace stepprof::policy
