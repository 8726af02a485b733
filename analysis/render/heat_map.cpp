#include "analysis/render/heat_map.hpp"

#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace stepprof::render {
namespace {

constexpr std::size_t kMostCells = 32;
constexpr std::size_t kCellWidth = 2;
constexpr std::array<std::string_view, 4> kShades{"░░", "▒▒", "▓▓", "██"};

/// The first rank of a column wherever there is room for its number.
std::string column_labels(std::size_t cells, std::size_t block, std::size_t width) {
    const std::size_t digits = std::to_string((cells - 1) * block).size();
    const std::size_t stride = digits < width ? 1 : 4;
    std::string labels;
    for (std::size_t cell = 0;
         cell < cells && (cell == 0 || cell * width + digits <= cells * width); cell += stride) {
        labels.resize(cell * width, ' ');
        labels += std::to_string(cell * block);
    }
    return labels;
}

} // namespace

std::string heat_map(const analysis::Traffic& traffic, Measure measure, const Terminal& terminal) {
    const auto ranks = static_cast<std::size_t>(traffic.ranks);
    const std::size_t margin = std::max<std::size_t>(4, std::to_string(ranks).size());
    const std::size_t room =
        (std::max(terminal.width, margin + 2 + kCellWidth) - margin - 2) / kCellWidth;
    std::size_t block = 1;
    while (ranks > block * std::min(room, kMostCells)) {
        block *= 2;
    }
    const std::size_t cells = (ranks + block - 1) / block;

    const std::string_view gap = 2 * cells <= std::min(room, kMostCells) ? " " : "";

    // A cell with only empty messages is 0, and one with none is -1.
    std::vector<std::int64_t> amounts(cells * cells, -1);
    for (const auto& [from, to, volume] : traffic.pairs) {
        if (0 <= to && to < traffic.ranks) {
            std::int64_t& amount = amounts[static_cast<std::size_t>(from) / block * cells +
                                           static_cast<std::size_t>(to) / block];
            amount = std::max<std::int64_t>(amount, 0) +
                     (measure == Measure::Bytes ? volume.bytes : volume.messages);
        }
    }
    const std::int64_t most =
        std::max<std::int64_t>(1, *std::max_element(amounts.begin(), amounts.end()));

    std::string text =
        terminal.styled(fmt::format("{:>{}}  {}", "to", margin,
                                    column_labels(cells, block, kCellWidth + gap.size())),
                        Style::Bold) +
        "\n";
    for (std::size_t row = 0; row < cells; ++row) {
        text += terminal.styled(fmt::format("{:>{}}", row * block, margin), Style::Bold) + "  ";
        for (std::size_t column = 0; column < cells; ++column) {
            text += column > 0 ? gap : "";
            const std::int64_t amount = amounts[row * cells + column];
            const auto shade = static_cast<std::size_t>(std::max<std::int64_t>(amount - 1, 0) *
                                                        std::ssize(kShades) / most);
            text += amount < 0 ? terminal.styled(column + 1 < cells ? "· " : "·", Style::Dim)
                               : terminal.styled(kShades.at(shade), Style::Accent);
        }
        text += "\n";
    }
    const std::string scale =
        measure == Measure::Bytes ? format_bytes(most) : counted(most, "message");
    return text +
           terminal.paragraph(
               fmt::format("A row is {}. The shades ░ ▒ ▓ █ are quarters of {}, and · is nothing.",
                           block == 1 ? "a sender" : fmt::format("a block of {} senders", block),
                           scale),
               Style::Dim);
}

} // namespace stepprof::render
