#include "analysis/render/cells.hpp"
#include "analysis/render/classes.hpp"
#include "analysis/render/verdicts.hpp"

namespace stepprof::render {
namespace {

using contract::Cause;
using contract::Outcome;
using contract::Verdict;

std::string time_text(double nanoseconds) {
    return format_metric({signature::Metric::Kind::RegionTime, ""}, nanoseconds);
}

/// As in "4.25 G/s".
std::string rate_text(double rate) {
    constexpr std::array prefixes{"", " k", " M", " G", " T", " P"};
    std::size_t prefix = 0;
    for (; prefix + 1 < prefixes.size() && rate >= 999.5; ++prefix) {
        rate /= 1000;
    }
    return fmt::format("{:.3g}{}/s", rate, prefixes.at(prefix));
}

Cell verdict_cell(const Verdict& verdict) {
    if (verdict.cause) {
        return {std::string{word_for(*verdict.cause)}, Style::Bad};
    }
    return verdict.grade ? Cell{"kept", Style::Good} : Cell{"ungraded", Style::Dim};
}

std::string grade_text(const std::optional<double>& grade) {
    return grade ? fmt::format("{:.2f}", *grade) : std::string{kAbsent};
}

std::string system_evidence(const contract::Observation& observed,
                            const contract::Expectation& expected) {
    const double more_waiting = observed.waiting - expected.waiting;
    if (more_waiting > (observed.time - expected.time.centroid) / 2 && more_waiting > 0) {
        return fmt::format("waited {}, not {}", time_text(observed.waiting),
                           time_text(expected.waiting));
    }
    if (expected.rate && observed.time > 0) {
        return fmt::format("work at {}, not {}",
                           rate_text(observed.work() / observed.time * kSecond),
                           rate_text(*expected.rate));
    }
    return fmt::format("rank {} was busy for {}, not {}", observed.busiest,
                       time_text(observed.time - observed.waiting),
                       time_text(expected.time.centroid - expected.waiting));
}

bool continues(const Verdict& first, const Verdict& next) {
    return next.observed.phase == first.observed.phase && next.cause == first.cause &&
           next.why_ungraded == first.why_ungraded;
}

std::vector<Cell> spell_row(std::span<const Verdict> spell) {
    const Verdict* worst = &spell.front();
    double time = 0;
    double predicted = 0;
    for (const Verdict& verdict : spell) {
        worst = verdict.grade < worst->grade ? &verdict : worst;
        time += verdict.observed.time;
        predicted += verdict.expected ? verdict.expected->time.centroid : 0;
    }
    return {{printable(worst->observed.phase)},
            {span_of(spell.front().observed.step, spell.back().observed.step)},
            verdict_cell(*worst),
            {grade_text(worst->grade)},
            {time_text(time)},
            {predicted > 0 ? time_text(predicted) : ""},
            {predicted > 0 ? format_ratio(time / predicted) : ""},
            {evidence_of(*worst)}};
}

std::string live_columns(std::string_view phase, std::string_view step, std::string_view time,
                         std::string_view predicted, std::string_view grade) {
    constexpr std::size_t phase_width = 13;
    return fmt::format("{:{}}  {:>6}  {:>8}  {:>9}  {:>5}  ", elided(phase, phase_width),
                       phase_width, step, time, predicted, grade);
}

std::string grounds_of(const contract::Check& check) {
    const contract::Summary& summary = check.summary;
    if (summary.causes[static_cast<std::size_t>(Cause::Application)] > 0) {
        return "the application is not doing what was learnt";
    }
    if (summary.most_in_a_row >= check.streak) {
        return counted(summary.most_in_a_row, "violation") + " in a row";
    }
    return "the violations are off by " + format_percent(summary.share_off) + " of the whole time";
}

} // namespace

std::string evidence_of(const Verdict& verdict) {
    if (!verdict.cause || !verdict.expected) {
        return std::string{verdict.why_ungraded};
    }
    const contract::Observation& observed = verdict.observed;
    const contract::Expectation& expected = *verdict.expected;
    if (verdict.cause == Cause::Application) {
        const std::size_t i = verdict.farthest;
        const signature::Metric metric{.subject = std::string{signature::kIntrinsics[i].name}};
        return fmt::format("{} {}, not {}", metric.subject,
                           format_metric(metric, observed.intrinsics[i].value_or(0)),
                           format_metric(metric, expected.intrinsics[i].value_or(0)));
    }
    if (verdict.cause == Cause::System) {
        return system_evidence(observed, expected);
    }
    return fmt::format("took {}, not {}", time_text(observed.time),
                       time_text(expected.time.centroid));
}

std::string_view outcome_word(Outcome outcome) {
    constexpr std::array words{"kept", "violated", "inconclusive"};
    return words.at(static_cast<std::size_t>(outcome));
}

std::string outcome_sentence(const contract::Check& check) {
    const contract::Summary& summary = check.summary;
    std::vector<std::string> blames;
    for (std::size_t i = 0; i < summary.causes.size(); ++i) {
        if (summary.causes.at(i) > 0) {
            blames.push_back(fmt::format("{} by the {}", format_count(summary.causes.at(i)),
                                         contract::kCauseWords.at(i)));
        }
    }
    const std::string counts =
        fmt::format("{} of {} kept it{}{}.", format_count(summary.kept),
                    counted(summary.kept + summary.violated(), "graded interval"),
                    blames.empty() ? "" : "; violations: ", joined(blames, ", "));
    if (summary.outcome == Outcome::Violated) {
        return "The contract is violated: " + grounds_of(check) + ". " + counts;
    }
    return summary.outcome == Outcome::Kept
               ? "The contract is kept. " + counts
               : "Inconclusive: " + joined(summary.doubts, "; ") + ". " + counts;
}

std::string check_summary(const contract::Check& check, const Terminal& terminal) {
    constexpr std::array styles{Style::Good, Style::Bad, Style::Bold};
    const contract::Summary& summary = check.summary;
    const std::optional<contract::Named>& clock = check.contract.clock;
    std::string notes =
        clock ? "Times are the busiest rank's " + printable(clock->name) + " outside waits."
              : "Times are by the wall clock.";
    if (summary.error && summary.mean_error) {
        notes += fmt::format(" The predictions are off by {} of the time, and by {} in the mean "
                             "interval.",
                             format_percent(*summary.error), format_percent(*summary.mean_error));
    }
    if (summary.outcome == Outcome::Violated && !summary.doubts.empty()) {
        notes += " Also, " + joined(summary.doubts, "; ") + ".";
    }
    return "\n" +
           terminal.paragraph(outcome_sentence(check),
                              styles.at(static_cast<std::size_t>(summary.outcome))) +
           terminal.paragraph(notes, Style::Dim);
}

std::string check_table(const contract::Check& check, const Terminal& terminal) {
    using Kind = Column::Kind;
    constexpr std::int64_t most_spells = 40;
    Table table{{{"phase", Kind::Name},
                 {"steps"},
                 {"verdict", Kind::Text},
                 {"least grade", Kind::Number, 1},
                 {"time", Kind::Number, 2},
                 {"predicted", Kind::Number, 3},
                 {"", Kind::Number, 1},
                 {"evidence", Kind::Name}}};
    // Phases that take turns would break up every spell.
    std::vector<Verdict> verdicts = check.verdicts;
    std::map<std::string, std::size_t> order;
    for (const Verdict& verdict : verdicts) {
        order.try_emplace(verdict.observed.phase, order.size());
    }
    std::stable_sort(verdicts.begin(), verdicts.end(), [&](const auto& left, const auto& right) {
        return order[left.observed.phase] < order[right.observed.phase];
    });
    std::int64_t spells = 0;
    for (auto begin = verdicts.begin(), end = begin; begin != verdicts.end(); begin = end) {
        end = std::find_if_not(begin, verdicts.end(),
                               [&](const Verdict& next) { return continues(*begin, next); });
        if (++spells <= most_spells) {
            table.add(spell_row({begin, end}));
        }
    }
    const std::string rest =
        counted(spells - most_spells, "more row") + " not shown; --format csv has every interval.";
    return table.render(terminal) +
           (spells > most_spells ? terminal.paragraph(rest, Style::Dim) : "") +
           check_summary(check, terminal);
}

std::string verdict_heading(const Terminal& terminal) {
    const std::string line =
        live_columns("phase", "step", "time", "predicted", "grade") + "verdict";
    return terminal.styled(elided(line, terminal.width), Style::Bold) + "\n";
}

std::string verdict_line(const Verdict& verdict, const Terminal& terminal) {
    const contract::Observation& observed = verdict.observed;
    const Cell word = verdict_cell(verdict);
    const std::string evidence = evidence_of(verdict);
    const std::string line =
        live_columns(printable(observed.phase), std::to_string(observed.step),
                     time_text(observed.time),
                     verdict.expected ? time_text(verdict.expected->time.centroid) : "",
                     grade_text(verdict.grade)) +
        word.text + (evidence.empty() ? "" : ": " + evidence);
    return terminal.styled(elided(line, terminal.width),
                           verdict.cause ? Style::Bad : Style::Plain) +
           "\n";
}

} // namespace stepprof::render
