#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/format.h>

namespace stepprof::render {
namespace {

using analysis::Traffic;
using Kind = Column::Kind;

/// In the binary units that the classes are cut at, as in "4-8 KiB".
std::string size_range(SizeClass size) {
    constexpr std::array units{"B", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    if (size <= 1) {
        return size == kNoSize ? std::string{kAbsent} : fmt::format("{} B", size);
    }
    const int least = 1 << ((size - 1) % 10);
    const auto unit = static_cast<std::size_t>(size - 1) / 10;
    return fmt::format("{}-{} {}", least, 2 * least - (unit == 0 ? 1 : 0), units.at(unit));
}

std::string pairs_table(const Traffic& traffic, std::size_t rows, const Terminal& terminal) {
    Table table{{{"from"},
                 {"to"},
                 {"messages"},
                 {"bytes"},
                 {"mean", Kind::Number, 2},
                 {"share"},
                 {"", Kind::Text, 1}}};
    const auto top = analysis::top_pairs(traffic, rows);
    for (const auto& [from, to, volume] : top) {
        table.add({{std::to_string(from)},
                   {to == kOutsideWorld ? "outside" : std::to_string(to)},
                   {format_count(volume.messages)},
                   {format_bytes(volume.bytes)},
                   {format_bytes(volume.bytes / std::max<std::int64_t>(volume.messages, 1))},
                   {format_percent(ratio(volume.bytes, traffic.total.bytes))},
                   {bar(ratio(volume.bytes, top.front().volume.bytes), kBarWidth), Style::Accent}});
    }
    return table.render(terminal);
}

std::string sizes_table(const Traffic& traffic, const Terminal& terminal) {
    Table table{{{"size"}, {"messages"}, {"", Kind::Text}, {"bytes"}, {"", Kind::Text, 1}}};
    for (const auto& [size, volume] : traffic.sizes) {
        table.add({{size_range(size)},
                   {format_count(volume.messages)},
                   {bar(ratio(volume.messages, traffic.total.messages), kBarWidth), Style::Accent},
                   {format_bytes(volume.bytes)},
                   {bar(ratio(volume.bytes, traffic.total.bytes), kBarWidth), Style::Accent}});
    }
    return table.render(terminal);
}

Cell mean_time(const model::Calls& calls) {
    return duration_cell(calls.time / std::max<std::int64_t>(calls.count, 1));
}

std::string calls_table(const Traffic& traffic, const Terminal& terminal) {
    Table table{{{"call", Kind::Name},
                 {"size"},
                 {"calls"},
                 {"time"},
                 {"mean", Kind::Number, 1},
                 {"shortest"}}};
    for (const auto& [routine, size, calls] : traffic.calls) {
        table.add({{region_name(routine)},
                   {size_range(size)},
                   {format_count(calls.count)},
                   duration_cell(calls.time),
                   mean_time(calls),
                   duration_cell(calls.shortest)});
    }
    return table.render(terminal);
}

std::string sites_table(const Traffic& traffic, std::size_t rows, const Terminal& terminal) {
    Table table{{{"call", Kind::Text},
                 {"calls"},
                 {"time"},
                 {"mean", Kind::Number, 2},
                 {"bytes", Kind::Number, 1},
                 {"function", Kind::Name},
                 {"site", Kind::Path}}};
    for (const auto& [routine, site, calls] :
         std::span{traffic.sites}.first(std::min(rows, traffic.sites.size()))) {
        table.add({{region_name(routine)},
                   {format_count(calls.count)},
                   duration_cell(calls.time),
                   mean_time(calls),
                   {calls.bytes > 0 ? format_bytes(calls.bytes) : ""},
                   {printable(site.function)},
                   {place_of(site)}});
    }
    return table.render(terminal);
}

} // namespace

std::string comm_table(const Traffic& traffic, const CommView& view, const Terminal& terminal) {
    if (traffic.sites.empty() && traffic.total.messages == 0) {
        return terminal.paragraph(
            "It holds no messages and no call sites of MPI. A program's calls are "
            "recorded under stepprof run, or if it links stepprof::mpi.");
    }
    std::string text = terminal.paragraph(
        fmt::format("{} sent {}, {}{}", counted(traffic.ranks, "rank"),
                    counted(traffic.total.messages, "point-to-point message"),
                    format_bytes(traffic.total.bytes),
                    traffic.reduced.has_peers()
                        ? ", between " + counted(std::ssize(traffic.pairs), "pair")
                        : "; a reduced run does not keep to whom"),
        Style::Bold);
    if (!traffic.pairs.empty()) {
        text += "\n" + heat_map(traffic, view.measure, terminal) + "\n" +
                pairs_table(traffic, view.rows, terminal);
    }
    if (traffic.total.messages > 0) {
        text += "\n" + sizes_table(traffic, terminal);
    }
    text += "\n" + (view.by_size ? calls_table(traffic, terminal)
                                 : sites_table(traffic, view.rows, terminal));
    const bool cut =
        traffic.pairs.size() > view.rows || (!view.by_size && traffic.sites.size() > view.rows);
    return text + "\n" +
           terminal.paragraph(fmt::format("Calls and times are sums over ranks.{}",
                                          cut ? " --top N shows more pairs and sites." : ""),
                              Style::Dim);
}

} // namespace stepprof::render
