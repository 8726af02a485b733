#pragma once

// Options that mean the same to every command that has them.

#include "analysis/query/profile_builder.hpp"
#include "analysis/render/document.hpp"
#include "analysis/render/table.hpp"
#include "utils/base/error.hpp"
#include "utils/cli/command.hpp"
#include "utils/cli/crew.hpp"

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

    /// Prints the result, making only the form that is needed.
    void show(const std::function<std::string(const render::Terminal&)>& table,
              const std::function<render::Document()>& document) const;

private:
    std::optional<Format> format_;
};

/// --plot
class PlotFile {
public:
    void declare(Arguments& arguments);

    /// Does nothing unless a plot was asked for.
    void write(const std::function<std::string()>& svg) const;

private:
    std::optional<std::filesystem::path> path_;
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

/// --skip-damaged
class Input {
public:
    void declare(Arguments& arguments);

    [[nodiscard]] analysis::OnDamage on_damage() const;
    [[nodiscard]] bool skips_damage() const { return skip_damaged_; }

    /// Throws an Error if the query selects nothing.
    [[nodiscard]] analysis::Reading read(const std::string& path,
                                         const analysis::Query& query) const;

    /// Gives each snapshot of a run to `take`, if that is set.
    [[nodiscard]] analysis::Overview
    survey(const std::string& path, const std::function<void(const model::Snapshot&)>& take = {},
           model::Series series = model::Series::Interval) const;

    /// Visits the intervals of a run. Throws an Error if nothing in them is selected. What is not
    /// selected may be left out, or come without its large tables.
    // NOLINTNEXTLINE(modernize-use-nodiscard)
    analysis::Overview visit(const std::string& path, const Selection& selection,
                             const std::function<void(const model::Snapshot&)>& take) const;

    /// As read(), for each run of a set of repeats. Says so if one of them is not complete.
    [[nodiscard]] std::vector<analysis::Reading> read_repeats(const std::string& path,
                                                              const analysis::Query& query) const;

private:
    bool skip_damaged_ = false;
};

/// Throws an Error that says why, if the query has selected nothing of the run.
void require_selected(const analysis::Run& run, const analysis::Reading& reading);

/// Writes what -o names: a file, a device, or with "-" standard output.
void write_output(const std::filesystem::path& path, const std::string& text);

/// The same for text that `make` gives a piece at a time. A file appears only once it is whole.
void stream_output(const std::filesystem::path& path,
                   const std::function<void(const render::Document::Write&)>& make);

/// Says so if runs that count as repeats were not made in the same way.
void check_repeats(const std::string& path, const std::vector<const analysis::Reading*>& repeats);

/// For the commands whose results do not mark what is estimated, and have no sampled functions.
void tell_of_estimates(const std::string& path, const analysis::Overview& overview);

/// An option whose value is one of `choices`. `store` gets its position among them.
void declare_choice(Arguments& arguments, const std::string& name,
                    const std::vector<std::string>& choices, const std::string& help,
                    const std::function<void(std::size_t)>& store);

/// --flat
void declare_flat(Arguments& arguments, bool& flat);

/// --by phase
void declare_by_phase(Arguments& arguments, bool& by_phase);

/// --phase and --steps
void declare_labels(Arguments& arguments, Selection& selection);

/// --phase, --steps and --ranks
void declare_selection(Arguments& arguments, Selection& selection);

/// The position of `word` among `choices`. Throws an Error that lists them if it is not there.
std::size_t choose(const std::string& word, const std::vector<std::string>& choices);

} // namespace stepprof::cli
