#pragma once

// Text for a terminal.

#include <cstddef>
#include <limits>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof::render {

enum class Style { Plain, Bold, Dim, Bad, Good, Accent };

struct Terminal {
    std::size_t width = std::numeric_limits<std::size_t>::max();
    bool colour = false;

    [[nodiscard]] std::string styled(std::string_view text, Style style) const;

    /// Printable text as whole lines, broken between words to fit, each after `indent` blanks.
    [[nodiscard]] std::string paragraph(std::string_view text, Style style = Style::Plain,
                                        std::size_t indent = 0) const;
};

/// The text is printable already.
struct Cell {
    std::string text;
    Style style = Style::Plain;
};

struct Column {
    enum class Kind {
        Name,   ///< To the left, and shortened at its end if need be.
        Path,   ///< To the left, and shortened at its start.
        Text,   ///< To the left.
        Number, ///< To the right.
    };

    std::string title;
    Kind kind = Kind::Number;
    /// When the table is too wide, the columns with the highest number go first. 0 never goes.
    int expendable = 0;
};

/// Columns in which every cell is empty are left out.
class Table {
public:
    explicit Table(std::vector<Column> columns) : columns_{std::move(columns)} {}

    /// One cell for each column.
    void add(std::vector<Cell> row) { rows_.push_back(std::move(row)); }

    [[nodiscard]] std::string render(const Terminal& terminal) const;

private:
    // A width of 0 leaves a column out.
    [[nodiscard]] std::vector<std::size_t> natural_widths() const;
    [[nodiscard]] std::vector<std::size_t> fit(std::size_t available) const;

    std::vector<Column> columns_;
    std::vector<std::vector<Cell>> rows_;
};

/// A bar of `fraction` times `width` columns, to an eighth of a column.
std::string bar(double fraction, std::size_t width);

/// The values from zero to their maximum, averaged down to at most `width` columns.
std::string sparkline(std::span<const double> values, std::size_t width);

/// The branches that go before each name of a tree, given the depths in depth-first order, where 1
/// is outermost.
std::vector<std::string> tree_branches(const std::vector<std::size_t>& depths);

} // namespace stepprof::render
