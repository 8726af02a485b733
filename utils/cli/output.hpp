#pragma once

// Printing a result.

#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"
#include "utils/cli/command.hpp"

#include <algorithm>
#include <optional>

namespace stepprof::cli {

/// --format
class Output {
public:
    enum class Format { Table, Csv, Json, Markdown };

    /// A command that has Markdown prints that itself.
    void declare(Arguments& arguments, bool with_markdown = false);

    [[nodiscard]] Format format() const { return format_.value_or(Format::Table); }
    [[nodiscard]] bool is_table() const { return format() == Format::Table; }
    [[nodiscard]] bool is_markdown() const { return format() == Format::Markdown; }
    [[nodiscard]] bool was_given() const { return format_.has_value(); }

    /// Prints the result, making only the form that is needed. Of results that follow each other,
    /// only the one that `is_first` has the heading of a CSV.
    void show(const std::function<std::string(const render::Terminal&)>& table,
              const std::function<render::Document()>& document, bool is_first = true) const;

private:
    std::optional<Format> format_;
};

/// --top
class RowLimit {
public:
    /// A table is cut to `table_default` rows a section unless the user says otherwise.
    explicit RowLimit(std::size_t table_default) : table_default_{table_default} {}

    void declare(Arguments& arguments);

    [[nodiscard]] std::size_t rows(const Output& output) const;

    [[nodiscard]] bool was_given() const { return given_.has_value(); }

    /// How many rows of these sections go missing without the user's asking.
    template <class Sections>
    [[nodiscard]] std::size_t hidden(const Sections& sections, const Output& output) const {
        std::size_t count = 0;
        for (const auto& section : sections) {
            count += section.rows.size() - std::min(section.rows.size(), rows(output));
        }
        return given_ ? 0 : count;
    }

private:
    std::size_t table_default_;
    std::optional<std::size_t> given_;
};

} // namespace stepprof::cli
