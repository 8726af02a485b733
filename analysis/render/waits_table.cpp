#include "analysis/render/cells.hpp"
#include "analysis/render/traces.hpp"

namespace stepprof::render {
namespace {

using trace::Waits;

std::string kind_name(trace::WaitKind kind) {
    constexpr std::array names{"late sender",   "late receiver",  "at barrier",
                               "at all-to-all", "late broadcast", "early reduce"};
    static_assert(names.size() == trace::kWaitWords.size());
    return names.at(static_cast<std::size_t>(kind));
}

Cell site_cell(const std::optional<model::Site>& site) {
    return {site ? place_of(*site) : ""};
}

std::string kinds_table(const Waits& waits, const Terminal& terminal) {
    Table table{{{"kind", Column::Kind::Text},
                 {"waits"},
                 {"time"},
                 {"share"},
                 {"", Column::Kind::Text, 1}}};
    for (const auto& [kind, count, time] : waits.kinds) {
        table.add({{kind_name(kind)},
                   {format_count(count)},
                   duration_cell(time),
                   {format_percent(ratio(time, waits.time))},
                   {bar(ratio(time, waits.time), kBarWidth), Style::Accent}});
    }
    return table.render(terminal);
}

std::string causes_line(const Waits& waits) {
    constexpr std::size_t most = 4;
    std::vector<std::string> items;
    for (const auto& [rank, count, time] :
         std::span{waits.causes}.first(std::min(most, waits.causes.size()))) {
        items.push_back(fmt::format("rank {} ({})", rank, format_percent(ratio(time, waits.time))));
    }
    return "Most waited for: " + joined(items, ", ");
}

std::string places_table(const Waits& waits, const Terminal& terminal) {
    Table table{{{"kind", Column::Kind::Text},
                 {"time"},
                 {"waits", Column::Kind::Number, 2},
                 {"longest", Column::Kind::Number, 3},
                 {"rank"},
                 {"waits in", Column::Kind::Path},
                 {"at", Column::Kind::Path, 1},
                 {"for rank"},
                 {"to call", Column::Kind::Path},
                 {"at", Column::Kind::Path}}};
    for (const Waits::Row& row : waits.rows) {
        const bool alike = row.cause.path == row.waiter.path;
        table.add({{kind_name(row.kind)},
                   duration_cell(row.time),
                   {format_count(row.count)},
                   duration_cell(row.longest),
                   {std::to_string(row.waiter.rank)},
                   path_cell(row.waiter.path),
                   site_cell(row.waiter.site),
                   {std::to_string(row.cause.rank)},
                   alike ? Cell{"the same", Style::Dim} : path_cell(row.cause.path),
                   site_cell(row.cause.site)});
    }
    return table.render(terminal);
}

std::string basis_of(const trace::Summary& summary) {
    std::string text = fmt::format("From {}, {} and {} in {}.", counted(summary.events, "event"),
                                   counted(summary.messages, "message"),
                                   counted(summary.collectives, "collective"),
                                   format_duration(summary.end - summary.begin));
    if (summary.corrections > 0) {
        text += fmt::format(" Clocks were put forward {}, by at most {}.",
                            counted(summary.corrections, "time"),
                            format_duration(summary.largest_correction));
    }
    if (summary.compensation > 0) {
        text += fmt::format(" Up to {} of recording cost was taken out of a thread's time.",
                            format_duration(summary.compensation));
    }
    return text;
}

} // namespace

std::string waits_table(const Waits& waits, std::size_t hidden_rows, const Terminal& terminal) {
    const std::string basis = terminal.paragraph(basis_of(waits.summary), Style::Dim);
    if (waits.rows.empty()) {
        return terminal.paragraph("No MPI call waited for another.") + basis;
    }
    return terminal.paragraph(
               fmt::format("{} of waiting, summed over ranks: {} of the traced time, and {} of "
                           "the time in communication calls",
                           format_duration(waits.time),
                           format_percent(ratio(waits.time, waits.traced)),
                           format_percent(ratio(waits.time, waits.in_mpi))),
               Style::Bold) +
           terminal.paragraph(causes_line(waits)) + "\n" + kinds_table(waits, terminal) + "\n" +
           places_table(waits, terminal) + "\n" + hidden_rows_note(hidden_rows, terminal) + basis;
}

} // namespace stepprof::render
