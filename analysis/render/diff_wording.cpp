#include "analysis/render/diff_wording.hpp"

#include "analysis/render/cells.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Diff;
using analysis::DiffRow;
using analysis::DiffSection;
using analysis::Outcome;
using analysis::Verdict;

std::string format_amount(const Diff& diff, double amount) {
    return diff.options.counter ? format_number(amount) : format_duration(std::llround(amount));
}

std::string format_threshold(const Diff& diff) {
    return fmt::format("{:g}%", 100 * diff.gate.threshold);
}

/// Whether there are enough runs for an interval.
bool can_judge(const Diff& diff) {
    const auto& ratio = diff.parts().front()->total.judgement.ratio;
    return ratio && ratio->interval;
}

void add_calls(DiffCells& cells, const Diff& diff, const DiffRow& row) {
    const analysis::Cost before = row.before.value_or(row.after.value_or(analysis::Cost{}));
    const analysis::Cost after = row.after.value_or(before);
    if (row.path.empty() || !before.calls || !after.calls) {
        return;
    }
    cells.calls = format_number(*after.calls);
    if (*before.calls != *after.calls) {
        cells.calls = format_number(*before.calls) + " → " + cells.calls;
    }
    if (const auto changed = row.changed()) {
        cells.changed = word_for(*changed);
        cells.per_call = format_amount(diff, before.amount / *before.calls) + " → " +
                         format_amount(diff, after.amount / *after.calls);
    }
}

/// The regions, or else the totals, that have this outcome.
std::string culprits(const Diff& diff, Outcome outcome) {
    constexpr std::size_t most_named = 3;
    std::vector<std::string> regions;
    std::vector<std::string> totals;
    const auto with_change = [&diff](const std::string& name, const DiffRow& row) {
        return fmt::format("{} ({})", name, diff_cells(diff, row).relative);
    };
    for (const DiffSection* part : diff.parts()) {
        const DiffSection& section = *part;
        if (section.total.judgement.outcome == outcome) {
            totals.push_back(with_change(total_name(diff, section), section.total));
        }
        for (const DiffRow& row : section.rows) {
            if (row.judgement.outcome == outcome) {
                regions.push_back(with_change(
                    path_name(row.path) + (diff.by_phase ? " in " + phase_name(section.phase) : ""),
                    row));
            }
        }
    }
    std::vector<std::string>& names = regions.empty() ? totals : regions;
    const bool more = names.size() > most_named;
    names.resize(std::min(names.size(), most_named));
    return names.empty() ? "a row that is not shown"
                         : joined(names, ", ") + (more ? " and others" : "");
}

} // namespace

DiffCells diff_cells(const Diff& diff, const DiffRow& row) {
    const analysis::Judgement& judgement = row.judgement;
    DiffCells cells;
    cells.before = row.before ? format_amount(diff, row.before->amount) : std::string{kAbsent};
    cells.after = row.after ? format_amount(diff, row.after->amount) : std::string{kAbsent};
    cells.change = (row.change() > 0 ? "+" : "") + format_amount(diff, row.change());
    cells.relative = judgement.ratio ? format_ratio(judgement.ratio->estimate)
                                     : std::string{word_for(judgement.verdict)};
    cells.style = row.change() > 0 ? Style::Bad : Style::Good;
    if (judgement.ratio && judgement.ratio->interval) {
        const analysis::Ratio::Interval interval = *judgement.ratio->interval;
        cells.interval = format_ratio(interval.low) + " to " + format_ratio(interval.high);
        cells.verdict = judgement.p_value || judgement.verdict == Verdict::Same
                            ? word_for(judgement.verdict)
                            : "not tested";
        if (judgement.verdict != Verdict::Slower && judgement.verdict != Verdict::Faster) {
            cells.style = Style::Plain;
        }
    }
    add_calls(cells, diff, row);
    return cells;
}

std::string describe_side(const Diff& diff, const Diff::Origin& side) {
    std::vector<std::string> facts;
    if (side.runs > 1) {
        facts.push_back("median of " + counted(side.runs, "run"));
    }
    if (diff.options.per_step) {
        facts.push_back(counted(side.steps, "step"));
    }
    return printable(side.label) + (facts.empty() ? "" : " (" + joined(facts, ", ") + ")");
}

std::string total_name(const Diff& diff, const DiffSection& section) {
    if (diff.by_phase && &section != &diff.whole) {
        return phase_name(section.phase);
    }
    return diff.options.counter ? "total" : "elapsed";
}

std::string describe_total(const Diff& diff, const DiffSection& section) {
    const DiffCells cells = diff_cells(diff, section.total);
    return fmt::format("{}{}: {} → {} ({}{})", total_name(diff, section),
                       diff.options.per_step ? " per step" : "", cells.before, cells.after,
                       cells.relative,
                       cells.interval.empty() ? "" : "; " + cells.interval + "; " + cells.verdict);
}

std::string describe_values(const std::vector<std::string>& values) {
    return values.empty() ? std::string{kAbsent} : printable(joined(values, " or "));
}

std::string describe_gate(const Diff& diff) {
    const analysis::Gate& gate = diff.gate;
    if (!diff.options.fail_above) {
        return "";
    }
    if (gate.outcome == Outcome::Pass) {
        return "PASS: nothing is more than " + format_threshold(diff) +
               " slower, by one-sided 95% bounds.";
    }
    if (gate.outcome == Outcome::Fail) {
        return fmt::format("FAIL: more than {} slower: {}.", format_threshold(diff),
                           culprits(diff, Outcome::Fail));
    }
    if (!gate.repeats_needed) {
        return "INCONCLUSIVE: not every run is complete, and one that is cut short looks fast.";
    }
    if (!can_judge(diff)) {
        return fmt::format("INCONCLUSIVE: there are too few runs to judge noise. It takes at least "
                           "{} repeats a side.",
                           *gate.repeats_needed);
    }
    return fmt::format("INCONCLUSIVE: a slowdown of {} is neither shown nor ruled out in {}. About "
                       "{} repeats a side would settle it.",
                       format_threshold(diff), culprits(diff, Outcome::Inconclusive),
                       *gate.repeats_needed);
}

std::string diff_legend(const Diff& diff) {
    const std::string figures = fmt::format(
        "{} are exclusive{}, summed over threads and averaged over ranks. ",
        diff.options.counter ? "Counts of " + printable(*diff.options.counter) : "Times",
        diff.options.per_step ? ", per step" : "");
    if (!can_judge(diff)) {
        return figures +
               fmt::format("With {} against {}, diff cannot judge noise; record with --repeat 10.",
                           counted(diff.before.runs, "run"), diff.after.runs);
    }
    return figures +
           fmt::format("Verdicts allow for {} of what has at least 1% of the whole; same is "
                       "within {}.",
                       counted(static_cast<std::int64_t>(diff.gate.tested), "test"),
                       format_threshold(diff));
}

} // namespace stepprof::render
