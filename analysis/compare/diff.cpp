#include "analysis/compare/diff.hpp"

#include "analysis/compare/median.hpp"

#include <map>

namespace stepprof::analysis {
namespace {

using Phase = std::optional<std::string>;
using Names = std::vector<std::string>;

/// A figure for each repeat. A path that only some repeats have cost nothing in the others.
struct Repeated {
    std::vector<double> exclusive;
    std::vector<double> calls;
};

struct PhaseFigures {
    std::vector<double> elapsed;
    std::map<Names, Repeated> paths;
    bool has_workers = false;
};

void set(std::vector<double>& figures, std::size_t repeat, std::size_t repeats, double figure) {
    figures.resize(repeats);
    figures[repeat] = figure;
}

std::map<Phase, PhaseFigures> gather(const DiffSide& side, bool per_step,
                                     std::vector<Phase>& order) {
    std::map<Phase, PhaseFigures> phases;
    const std::size_t repeats = side.repeats.size();
    for (std::size_t repeat = 0; repeat < repeats; ++repeat) {
        const Profile& profile = side.repeats[repeat];
        for (const Section& section : profile.sections) {
            const Phase& name = section.group.phase;
            if (std::find(order.begin(), order.end(), name) == order.end()) {
                order.push_back(name);
            }
            const auto steps =
                static_cast<double>(per_step ? std::max<std::int64_t>(section.steps, 1) : 1);
            const double shares = steps * static_cast<double>(section.ranks);
            PhaseFigures& phase = phases[name];
            phase.has_workers |= section.has_workers();
            set(phase.elapsed, repeat, repeats, static_cast<double>(section.elapsed) / steps);
            for (const Row& row : section.rows) {
                Repeated& path = phase.paths[profile.paths.names(row.path)];
                set(path.exclusive, repeat, repeats, static_cast<double>(row.exclusive) / shares);
                set(path.calls, repeat, repeats, static_cast<double>(row.calls) / shares);
            }
        }
    }
    return phases;
}

DiffSection compare_phase(const Phase& phase, const PhaseFigures& before,
                          const PhaseFigures& after) {
    const auto elapsed = [](const PhaseFigures& side) {
        return side.elapsed.empty() ? std::nullopt : std::optional{whole_median(side.elapsed)};
    };
    DiffSection section{
        phase, elapsed(before), elapsed(after), {}, before.has_workers || after.has_workers};

    std::map<Names, DiffRow> rows;
    for (const auto& [side, cost] :
         {std::pair{&before, &DiffRow::before}, {&after, &DiffRow::after}}) {
        for (const auto& [path, figures] : side->paths) {
            rows[path].path = path;
            rows[path].*cost = Cost{whole_median(figures.exclusive), median(figures.calls)};
        }
    }
    for (auto& [path, row] : rows) {
        // The time outside every region can be zero, but cannot be added or removed.
        if (path.empty() && section.elapsed_before && section.elapsed_after) {
            row = {path, row.before.value_or(Cost{}), row.after.value_or(Cost{})};
        }
        section.rows.push_back(std::move(row));
    }
    const auto weight = [&section](const DiffRow& row) {
        return section.has_workers && row.path.empty() ? -1 : std::abs(row.change());
    };
    std::stable_sort(
        section.rows.begin(), section.rows.end(),
        [&](const auto& left, const auto& right) { return weight(left) > weight(right); });
    return section;
}

Diff::Origin origin_of(const DiffSide& side) {
    return {side.label, std::ssize(side.repeats), side.repeats.front().steps};
}

} // namespace

std::string_view word_for(Verdict verdict) {
    if (verdict == Verdict::Inconclusive) {
        return "inconclusive";
    }
    return verdict == Verdict::Added ? "added" : "removed";
}

Verdict DiffRow::verdict() const {
    if (before && after) {
        return Verdict::Inconclusive;
    }
    return after ? Verdict::Added : Verdict::Removed;
}

Diff compare(const DiffSide& before, const DiffSide& after, bool per_step) {
    Diff diff{
        origin_of(before), origin_of(after), before.repeats.front().query.by.phase, per_step, {}};
    std::vector<Phase> order;
    auto before_phases = gather(before, per_step, order);
    auto after_phases = gather(after, per_step, order);
    std::stable_partition(order.begin(), order.end(),
                          [](const Phase& phase) { return phase.has_value(); });
    for (const Phase& phase : order) {
        diff.sections.push_back(compare_phase(phase, before_phases[phase], after_phases[phase]));
    }
    return diff;
}

} // namespace stepprof::analysis
