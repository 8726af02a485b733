#include "tests/fuzz/every_analysis.hpp"

#include "analysis/foreign/exporters.hpp"
#include "analysis/plot/plots.hpp"
#include "analysis/render/classes.hpp"
#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "tests/fuzz/fuzzers.hpp"
#include "tests/support/snapshots.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

namespace stepprof::fuzz {
namespace {

using Snapshots = std::vector<model::Snapshot>;

constexpr render::Terminal kTerminal;

void check_text(std::string_view output) {
    std::string text{output};
    std::erase(text, '\n');
    require(printable(text) == text, "the output could act on a terminal: " + printable(text));
}

void check_output(const std::string& table, const render::Document& document) {
    check_text(table);
    document.write_json(check_text);
}

void analyse_report(const Snapshots& run, const analysis::Query& query) {
    const analysis::Reading reading = test::reading_of(run, query);
    check_output(render::info_table(reading.overview, kTerminal),
                 render::info_document(reading.overview));
    check_output(render::report_table(reading, 0, kTerminal),
                 render::report_document(reading.profile));
    render::report_document(reading.profile).write_csv_rows(check_text);
}

void analyse_traffic(const Snapshots& run, const analysis::Query& /*query*/) {
    analysis::TrafficBuilder traffic{{}};
    for (const model::Snapshot& snapshot : run) {
        traffic.add(snapshot);
    }
    const analysis::Traffic sums = std::move(traffic).finish();
    check_output(render::comm_table(sums, {.rows = 10}, kTerminal), render::comm_document(sums));
}

void analyse_differences(const Snapshots& run, const analysis::Query& query) {
    const analysis::Reading whole = test::reading_of(run);
    const analysis::Reading other = test::reading_of({test::snapshot_of({}, {{"a", 10}})});
    const analysis::Diff diff =
        analysis::compare({"", {other, whole, other, other}}, {"", {whole, whole, whole, whole}},
                          {.per_step = query.flat, .fail_above = 0.05});
    check_output(render::diff_table(diff, 0, kTerminal), render::diff_document(diff));
    check_text(render::diff_markdown(diff, 0) + plot::diff_plot(diff));

    const analysis::Speedup speedup =
        analysis::speedup_profile({other, whole}, {.weak = query.flat});
    check_output(render::speedup_table(speedup, 0, kTerminal), render::speedup_document(speedup));
    check_text(plot::speedup_plot(speedup));
}

void analyse_efficiency(const Snapshots& run, const analysis::Query& query) {
    analysis::EfficiencyBuilder builder{{{}, query.by.phase}};
    for (const model::Snapshot& snapshot : run) {
        builder.add(snapshot);
    }
    const analysis::Efficiency efficiency = std::move(builder).finish();
    check_output(render::efficiency_table(efficiency, kTerminal),
                 render::efficiency_document(efficiency));
}

void analyse_classes(const Snapshots& run, const analysis::Query& query) {
    signature::ClassesBuilder builder{{.with_times = query.flat}};
    for (const model::Snapshot& snapshot : run) {
        builder.add(snapshot);
    }
    if (const signature::RunClasses classes = std::move(builder).finish(); !classes.ranks.empty()) {
        const bool by_step = query.by.interval && !classes.windows.empty();
        check_output(render::classes_table(classes, by_step, kTerminal),
                     render::classes_document(classes, by_step));
    }
}

void analyse_exports(const Snapshots& run, const analysis::Query& /*query*/) {
    check_text(foreign::folded_stacks(test::reading_of(run).profile, {}));
    for (const auto& [name, contents] : test::tau_files_of(run)) {
        check_text(contents);
    }
}

} // namespace

void analyse_in_every_way(const Snapshots& run, std::uint8_t choices) {
    constexpr double most_that_adds_up = 4e18;
    constexpr Rank most_ranks_that_are_quick = 1000;
    if (std::any_of(run.begin(), run.end(),
                    [](const model::Snapshot& snapshot) {
                        return model::largest_sum(snapshot) >= most_that_adds_up ||
                               snapshot.header.ranks > most_ranks_that_are_quick;
                    }) ||
        test::reading_of(run).profile.sections.empty()) {
        return;
    }
    const auto chosen = [choices](unsigned bit) { return (choices >> bit & 1U) != 0; };
    analysis::Query query;
    query.flat = chosen(0);
    query.sampled = true;
    query.by = {.rank = chosen(1), .thread = chosen(2), .phase = chosen(3), .interval = chosen(4)};
    query.callers = chosen(5);
    query.compensate = chosen(6);
    query.trends = !query.by.interval;
    for (const auto analyse : {analyse_report, analyse_traffic, analyse_differences,
                               analyse_efficiency, analyse_classes, analyse_exports}) {
        try {
            analyse(run, query);
        } catch (const Error& refusal) {
            require(*refusal.what() != 0, "a refusal gives no reason");
        }
    }
}

} // namespace stepprof::fuzz
