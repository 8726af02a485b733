#include "analysis/compare/diff.hpp"

#include "analysis/statistics/median.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <array>
#include <map>

namespace stepprof::analysis {
namespace {

using Phase = std::optional<std::string>;

/// A figure for each repeat. A path that only some repeats have cost nothing in the others.
struct Repeated {
    std::vector<double> amount;
    std::vector<double> exclusive;
    std::vector<double> calls;

    void add(std::size_t repeat, std::size_t repeats, const Cost& cost, double shares, bool timed) {
        const auto add_to = [&](std::vector<double>& figures, double figure) {
            figures.resize(repeats);
            figures[repeat] += figure / shares;
        };
        add_to(amount, cost.amount);
        if (timed) {
            add_to(exclusive, static_cast<double>(cost.exclusive.value_or(0)));
        }
        if (cost.calls) {
            add_to(calls, *cost.calls);
        }
    }

    [[nodiscard]] std::optional<Cost> cost() const {
        if (amount.empty()) {
            return std::nullopt;
        }
        return Cost{median(amount),
                    exclusive.empty() ? std::nullopt : std::optional{whole_median(exclusive)},
                    calls.empty() ? std::nullopt : std::optional{median(calls)}};
    }
};

struct BothSides {
    std::array<Repeated, 2> sides;
    bool idle = false;
    bool start_up = false;

    /// It is the same whichever side is the larger.
    [[nodiscard]] double pooled() const {
        const auto average = [](const Repeated& side) {
            return side.amount.empty() ? 0 : mean(side.amount);
        };
        return average(sides[0]) + average(sides[1]);
    }
    [[nodiscard]] bool is_work() const { return !idle && !start_up; }
};

struct PhaseFigures {
    Phase name;
    BothSides total;
    std::map<std::vector<std::string>, BothSides> paths;
};

class Comparison {
public:
    explicit Comparison(const DiffOptions& options) : options_{options} {}

    void add(std::size_t side, const std::vector<Reading>& repeats) {
        for (std::size_t repeat = 0; repeat < repeats.size(); ++repeat) {
            const Profile& profile = repeats[repeat].profile;
            const auto counter = profile.figure_named(options_.counter);
            for (const Section& section : profile.sections) {
                add(profile, section, counter,
                    [&](BothSides& figures, const Cost& cost, double shares) {
                        figures.sides[side].add(repeat, repeats.size(), cost, shares,
                                                profile.measured.times);
                    });
            }
        }
    }

    void finish(Diff& diff) && {
        constexpr double least_share = 0.01;
        std::stable_partition(phases_.begin(), phases_.end(),
                              [](const PhaseFigures& phase) { return phase.name.has_value(); });
        double all_totals = 0;
        double all_work = 0;
        for (PhaseFigures& phase : phases_) {
            fill_outside(phase);
            all_totals += phase.total.pooled();
            for (const auto& [path, figures] : phase.paths) {
                all_work += figures.is_work() ? figures.pooled() : 0;
            }
        }

        std::vector<Launches> launches;
        const auto row_of = [&](const BothSides& figures, double whole) {
            launches.push_back({figures.sides[0].amount, figures.sides[1].amount,
                                figures.is_work() && figures.pooled() >= least_share * whole});
            return DiffRow{{}, figures.sides[0].cost(), figures.sides[1].cost(), {}, figures.idle};
        };
        for (const PhaseFigures& phase : phases_) {
            DiffSection& section = diff.sections.emplace_back();
            section.phase = phase.name;
            section.total = row_of(phase.total, all_totals);
            for (const auto& [path, figures] : phase.paths) {
                section.rows.emplace_back(row_of(figures, all_work)).path = path;
            }
        }

        if (diff.by_phase) {
            diff.whole.total = row_of(whole_, 0);
        }

        const Judgements judgements = judge(launches, options_.threshold());
        diff.gate = judgements.gate;
        auto next = judgements.each.begin();
        for (DiffSection& section : diff.sections) {
            section.total.judgement = *next++;
            for (DiffRow& row : section.rows) {
                row.judgement = *next++;
            }
        }
        if (diff.by_phase) {
            diff.whole.total.judgement = *next;
        }
    }

private:
    template <class Add>
    void add(const Profile& profile, const Section& section, std::optional<std::size_t> counter,
             Add&& add_cost) {
        PhaseFigures& phase = phase_named(section.group.phase);
        const auto steps = [this](std::int64_t count) {
            return static_cast<double>(options_.per_step ? std::max<std::int64_t>(count, 1) : 1);
        };
        const auto ranks = static_cast<double>(section.ranks);
        const std::vector<bool> in_start_up = start_up_paths(profile.paths.all());
        double total = counter ? 0 : static_cast<double>(section.running);
        for (const Row& row : section.rows) {
            const Cost cost = cost_of(profile, row, counter);
            BothSides& figures = phase.paths[profile.names(row)];
            figures.idle |= row.idle;
            figures.start_up = in_start_up[static_cast<std::size_t>(row.path)];
            add_cost(figures, cost, steps(section.steps) * ranks);
            if (counter && !figures.start_up) {
                total += (row.idle ? static_cast<double>(section.outside_counts[*counter])
                                   : cost.amount) /
                         ranks;
            }
        }
        const Cost cost{total, section.running, {}};
        add_cost(phase.total, cost, steps(section.steps));
        add_cost(whole_, cost, steps(profile.steps));
    }

    static Cost cost_of(const Profile& profile, const Row& row,
                        std::optional<std::size_t> counter) {
        if (counter && !row.counters[*counter] && !row.idle) {
            throw Error{quote(profile.counters[*counter]) + " was not measured in all of " +
                        quote(joined(profile.names(row), " / ")) +
                        "; stepprof counters lists those that work here"};
        }
        return {static_cast<double>(row.exclusive_of(counter)), row.exclusive,
                profile.measured.calls ? std::optional{static_cast<double>(row.calls)}
                                       : std::nullopt};
    }

    PhaseFigures& phase_named(const Phase& name) {
        const auto [position, added] = positions_.try_emplace(name, phases_.size());
        if (added) {
            phases_.push_back({name, {}, {}});
        }
        return phases_[position->second];
    }

    /// The time outside every region can be zero, but cannot be added or removed.
    static void fill_outside(PhaseFigures& phase) {
        const auto outside = phase.paths.find({});
        for (std::size_t side = 0; side < 2 && outside != phase.paths.end(); ++side) {
            const Repeated& total = phase.total.sides[side];
            if (Repeated& figures = outside->second.sides[side]; figures.amount.empty()) {
                figures.amount.resize(total.amount.size());
                figures.exclusive.resize(total.exclusive.size());
                figures.calls.resize(total.amount.size());
            }
        }
    }

    const DiffOptions& options_;
    BothSides whole_;
    std::vector<PhaseFigures> phases_;
    std::map<Phase, std::size_t> positions_;
};

Diff::Origin origin_of(const DiffSide& side) {
    return {side.label, std::ssize(side.repeats), side.repeats.front().profile.steps};
}

} // namespace

std::string_view word_for(Changed changed) {
    constexpr std::array<std::string_view, 3> words{"calls", "per call", "both"};
    return words[static_cast<std::size_t>(changed)];
}

std::optional<Changed> DiffRow::changed() const {
    constexpr double minor_part = 0.25;
    const Cost from = before.value_or(Cost{});
    const Cost to = after.value_or(Cost{});
    const double calls_before = from.calls.value_or(0);
    const double calls_after = to.calls.value_or(0);
    if (std::min({from.amount, to.amount, calls_before, calls_after}) <= 0 ||
        (calls_before == calls_after && (judgement.verdict == Verdict::Same || change() == 0))) {
        return std::nullopt;
    }
    const double calls = std::log(calls_after / calls_before);
    const double per_call = std::log(to.amount / from.amount) - calls;
    if (std::abs(per_call) < minor_part * std::abs(calls)) {
        return Changed::Calls;
    }
    return std::abs(calls) < minor_part * std::abs(per_call) ? Changed::PerCall : Changed::Both;
}

std::vector<const DiffSection*> Diff::parts() const {
    std::vector<const DiffSection*> all(by_phase ? 1 : 0, &whole);
    for (const DiffSection& section : sections) {
        all.push_back(&section);
    }
    return all;
}

std::size_t keep_top(Diff& diff, std::size_t count, std::size_t more) {
    std::size_t dropped = 0;
    for (DiffSection& section : diff.sections) {
        std::vector<DiffRow> kept;
        for (DiffRow& row : section.rows) {
            if (kept.size() < count || (!(row.before && row.after) && kept.size() - count < more)) {
                kept.push_back(std::move(row));
            }
        }
        dropped += section.rows.size() - kept.size();
        section.rows = std::move(kept);
    }
    return dropped;
}

Diff compare(const DiffSide& before, const DiffSide& after, const DiffOptions& options) {
    Diff diff;
    diff.before = origin_of(before);
    diff.after = origin_of(after);
    diff.options = options;
    diff.by_phase = before.repeats.front().profile.query.by.phase;
    diff.facts = differing_facts(before.repeats, after.repeats);

    Comparison comparison{options};
    about(before.label, [&] { comparison.add(0, before.repeats); });
    about(after.label, [&] { comparison.add(1, after.repeats); });
    for (const DiffSide* side : {&before, &after}) {
        diff.incomplete_runs +=
            std::count_if(side->repeats.begin(), side->repeats.end(), [](const Reading& reading) {
                return reading.overview.state != RunState::Complete;
            });
    }
    std::move(comparison).finish(diff);
    if (diff.gate.outcome == Outcome::Pass && diff.incomplete_runs > 0) {
        diff.gate.outcome = Outcome::Inconclusive;
    }

    const auto weight = [&options](const DiffRow& row) {
        return std::pair{options.fail_above && row.judgement.outcome == Outcome::Fail,
                         row.idle ? -1 : std::abs(row.change())};
    };
    for (DiffSection& section : diff.sections) {
        std::stable_sort(
            section.rows.begin(), section.rows.end(),
            [&](const auto& left, const auto& right) { return weight(left) > weight(right); });
    }
    return diff;
}

} // namespace stepprof::analysis
