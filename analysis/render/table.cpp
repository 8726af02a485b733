#include "analysis/render/table.hpp"

#include "utils/base/function_names.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <utility>

namespace stepprof::render {
namespace {

constexpr std::size_t kGap = 2;

/// Names give way down to this before any column is dropped, and below it only after.
constexpr std::size_t kComfortableName = 30;
constexpr std::size_t kNarrowestName = 8;

/// The name of a template can fill a screen. It is abridged to this even where there is room.
constexpr std::size_t kLongestTemplate = 120;

bool is_elastic(const Column& column) {
    return column.kind == Column::Kind::Name || column.kind == Column::Kind::Path;
}

std::string shortened(const Column& column, const std::string& text, std::size_t width) {
    return is_elastic(column) ? abridged(text, std::min(width, kLongestTemplate)) : text;
}

} // namespace

std::string Terminal::styled(std::string_view text, Style style) const {
    constexpr std::array<std::string_view, 6> codes{"", "1", "2", "31", "32", "36"};
    if (!colour || style == Style::Plain || text.empty()) {
        return std::string{text};
    }
    return std::string{"\x1b["}
        .append(codes[static_cast<std::size_t>(style)])
        .append("m")
        .append(text)
        .append("\x1b[0m");
}

std::string Terminal::paragraph(std::string_view text, Style style, std::size_t indent) const {
    const std::size_t room = std::max(width, indent + kNarrowestName) - indent;
    std::vector<std::string> lines(1);
    for (const std::string& word : split(text, ' ')) {
        if (lines.back().empty()) {
            lines.back() = word;
        } else if (display_width(lines.back()) + 1 + display_width(word) <= room) {
            lines.back().append(" ").append(word);
        } else {
            lines.push_back(word);
        }
    }
    std::string result;
    for (const std::string& line : lines) {
        result += std::string(indent, ' ') + styled(elided(line, room), style) + "\n";
    }
    return result;
}

std::vector<std::size_t> Table::natural_widths() const {
    std::vector<std::size_t> widths(columns_.size());
    for (std::size_t i = 0; i < columns_.size(); ++i) {
        for (const auto& row : rows_) {
            widths[i] = std::max(
                widths[i], display_width(shortened(columns_[i], row[i].text, kLongestTemplate)));
        }
        if (widths[i] > 0) {
            widths[i] = std::max(widths[i], display_width(columns_[i].title));
        }
    }
    return widths;
}

std::vector<std::size_t> Table::fit(std::size_t available) const {
    std::vector<std::size_t> widths = natural_widths();
    const auto excess = [&](std::size_t name_limit) {
        std::size_t total = 0;
        for (std::size_t i = 0; i < widths.size(); ++i) {
            const std::size_t width =
                is_elastic(columns_[i]) ? std::min(widths[i], name_limit) : widths[i];
            total += width > 0 ? width + kGap : 0;
        }
        return total > kGap && total - kGap > available ? total - kGap - available : 0;
    };

    int level = 0;
    for (const Column& column : columns_) {
        level = std::max(level, column.expendable);
    }
    for (; level > 0 && excess(kComfortableName) > 0; --level) {
        for (std::size_t i = 0; i < widths.size(); ++i) {
            widths[i] = columns_[i].expendable == level ? 0 : widths[i];
        }
    }
    for (std::size_t i = 0; i < widths.size(); ++i) {
        if (is_elastic(columns_[i]) && widths[i] > kNarrowestName) {
            widths[i] -= std::min(excess(widths[i]), widths[i] - kNarrowestName);
        }
    }
    return widths;
}

std::string Table::render(const Terminal& terminal) const {
    const std::vector<std::size_t> widths = fit(terminal.width);
    std::string result;
    const auto add_line = [&](const std::vector<Cell>& cells) {
        std::size_t blanks = 0; // Held back, so that no line ends in any.
        for (std::size_t i = 0; i < cells.size(); ++i) {
            if (widths[i] == 0) {
                continue;
            }
            const std::string text =
                (columns_[i].kind == Column::Kind::Path ? elided_at_start : elided)(
                    shortened(columns_[i], cells[i].text, widths[i]), widths[i]);
            std::size_t padding = widths[i] - display_width(text);
            if (columns_[i].kind == Column::Kind::Number) {
                blanks += std::exchange(padding, 0);
            }
            if (!text.empty()) {
                result.append(std::exchange(blanks, 0), ' ');
                result += terminal.styled(text, cells[i].style);
            }
            blanks += padding + kGap;
        }
        result += '\n';
    };

    std::vector<Cell> titles;
    titles.reserve(columns_.size());
    for (const Column& column : columns_) {
        titles.push_back({column.title, Style::Bold});
    }
    add_line(titles);
    std::for_each(rows_.begin(), rows_.end(), add_line);
    return result;
}

std::string bar(double fraction, std::size_t width) {
    constexpr std::array<std::string_view, 8> parts{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"};
    const auto eighths = static_cast<std::size_t>(
        std::lround(std::clamp(fraction, 0.0, 1.0) * static_cast<double>(8 * width)));
    std::string result;
    for (std::size_t full = 0; full < eighths / 8; ++full) {
        result += "█";
    }
    return result.append(parts[eighths % 8]);
}

std::string sparkline(std::span<const double> values, std::size_t width) {
    constexpr std::array<std::string_view, 8> levels{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
    std::vector<double> columns(std::min(width, values.size()));
    for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::size_t first = i * values.size() / columns.size();
        const auto part = values.subspan(first, (i + 1) * values.size() / columns.size() - first);
        columns[i] =
            std::accumulate(part.begin(), part.end(), 0.0) / static_cast<double>(part.size());
    }
    const double highest = columns.empty() ? 0 : *std::max_element(columns.begin(), columns.end());
    std::string result;
    for (const double column : columns) {
        result +=
            column > 0 ? levels[static_cast<std::size_t>(std::lround(7 * column / highest))] : "·";
    }
    return highest > 0 ? result : "";
}

std::vector<std::string> tree_branches(const std::vector<std::size_t>& depths) {
    // Deeper levels are given as a number, or a recursion would push its names off the screen.
    constexpr std::size_t most_levels_drawn = 12;
    std::vector<std::string> branches(depths.size());
    std::vector<bool> more_below; // Whether a later row continues the line at each depth.
    for (std::size_t row = depths.size(); row-- > 0;) {
        const std::size_t depth = depths[row];
        more_below.resize(depth + 1);
        for (std::size_t level = 2; level < std::min(depth, most_levels_drawn); ++level) {
            branches[row] += more_below[level] ? "│ " : "  ";
        }
        if (depth > most_levels_drawn) {
            branches[row] += std::to_string(depth) + " ";
        } else if (depth > 1) {
            branches[row] += more_below[depth] ? "├ " : "└ ";
        }
        more_below[depth] = true;
    }
    return branches;
}

} // namespace stepprof::render
