#include "utils/cli/shared_options.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

#include <fcntl.h>
#include <unistd.h>

namespace stepprof::cli {
namespace {

std::string why_empty(const analysis::Overview& overview, const analysis::Query& query) {
    if (query.by.tick) {
        return "it has no ticks; record with --every to get them";
    }
    if (!overview.first) {
        return overview.state == analysis::RunState::Running
                   ? "nothing has been published yet"
                   : "it has no interval that can be read";
    }
    std::vector<std::string> phases;
    phases.reserve(overview.phases.size());
    for (const analysis::PhaseCount& phase : overview.phases) {
        phases.push_back(quote(phase.name));
    }
    const auto& wanted = query.selection.phase;
    if (wanted && std::find(phases.begin(), phases.end(), quote(*wanted)) == phases.end()) {
        return fmt::format("it has no phase {}; its phases are {}", quote(*wanted),
                           phases.empty() ? "none" : elided(joined(phases, ", "), 200));
    }
    return query.selection.by_label() || !query.selection.ranks.empty()
               ? "nothing in it matches the selected phase, steps and ranks"
               : "the ranks, steps or window that it was recorded with have left everything out";
}

constexpr std::string_view kMerged =
    "some intervals were merged, and count under the phase and step of the last of them";

Error nothing_selected(const analysis::Run& run, analysis::Overview overview,
                       const analysis::Query& query) {
    const std::string path = run.path();
    // The files that the selection has passed over may have further phases.
    if (query.selection.phase && (query.selection.steps || !query.selection.ranks.empty())) {
        overview = survey_run(analysis::Run::open(
            path, [](const std::string&) {}, run.crew()));
    }
    const bool merged = overview.merged > 0 && query.selection.by_label();
    return Error{fmt::format("{}: {}{}{}", path, why_empty(overview, query), merged ? "; " : "",
                             merged ? kMerged : "")};
}

void tell_of_shortfalls(const std::string& path, const analysis::Run& run,
                        const analysis::Overview& overview, const analysis::Query& query) {
    if (overview.merged > 0 &&
        (query.selection.by_label() || query.by.phase || query.by.interval)) {
        tell(fmt::format("{}: {}", path, kMerged));
    }
    if (const auto reduced = overview.reduced.description()) {
        tell(fmt::format("{} is {}", path, *reduced));
    }
    // Those of a run of our own were printed while it was recorded.
    if (run.is_imported()) {
        for (const std::string& warning : overview.warnings) {
            tell(fmt::format("{}: {}", path, warning));
        }
    }
    if (!overview.missing_ranks.empty()) {
        tell(fmt::format("{} has nothing from {} of its {} ranks: {}", path,
                         overview.missing_ranks.size(), overview.ranks,
                         elided(format_ranks(overview.missing_ranks), 60)));
    }
}

analysis::Overview visit_run(const analysis::Run& run, const analysis::Visit& take,
                             model::Series series, const Selection& selection = {}) {
    analysis::OverviewBuilder overview;
    const auto visit = [&](const model::Snapshot& snapshot) {
        overview.add(snapshot);
        take(snapshot);
    };
    return overview.finish(run.listing(), run.for_each(series, visit, selection));
}

analysis::Reading read_selected(const analysis::Run& run, const analysis::Query& query) {
    analysis::Reading reading = analysis::read_run(run, query);
    require_selected(run, reading);
    tell_of_shortfalls(run.path(), run, reading.overview, query);
    return reading;
}

/// What sets runs apart that should be repeats.
std::optional<std::string_view>
difference_among(const std::vector<const analysis::Reading*>& readings) {
    const analysis::Overview& first = readings.front()->overview;
    for (const analysis::Reading* reading : readings) {
        const analysis::Overview& other = reading->overview;
        if (first.workers != other.workers) {
            return "workers";
        }
        if (first.params != other.params) {
            return "parameters";
        }
        if (first.first && other.first && first.first->command != other.first->command) {
            return "commands";
        }
    }
    return std::nullopt;
}

/// A rename would replace a device or a link to one, rather than write to it.
bool is_device(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::filesystem::file_status status = symlink_status(path, ignored);
    return exists(status) && !is_regular_file(status) && !is_regular_file(path, ignored);
}

/// An error speaks of `name`.
void stream_to(const std::filesystem::path& path, int flags, const std::string& name,
               const std::function<void(const render::Document::Write&)>& make) {
    const auto require = [&name](bool succeeded) {
        if (!succeeded) {
            throw system_failure("cannot write " + name);
        }
    };
    Descriptor file{open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, 0666)};
    require(static_cast<bool>(file));
    make([&](std::string_view text) { require(write_all(file.get(), text)); });
    require(close(file.release()) == 0);
}

} // namespace

void Output::declare(Arguments& arguments, bool with_markdown) {
    std::vector<std::string> formats{"table", "csv", "json", "markdown"};
    formats.resize(formats.size() - (with_markdown ? 0 : 1));
    declare_choice(arguments, "--format", formats, "How to print the result; a table by default",
                   [this](std::size_t choice) { format_ = static_cast<Format>(choice); });
}

void PlotFile::declare(Arguments& arguments) {
    arguments.option(
        "--plot", "FILE.svg", "Also draw the result into this file", [this](const auto& word) {
            const std::filesystem::path path = word;
            if (path.extension() != ".svg") {
                throw Error{quote(word) + " does not end in .svg, which is the only kind of plot"};
            }
            // Found out now, rather than after an experiment.
            if (std::error_code ignored;
                path.has_parent_path() && !is_directory(path.parent_path(), ignored)) {
                throw Error{quote(path.parent_path().string()) + " is not a directory"};
            }
            path_ = path;
        });
}

void PlotFile::write(const std::function<std::string()>& svg) const {
    if (path_) {
        replace_file(*path_, svg());
    }
}

void Output::show(const std::function<std::string(const render::Terminal&)>& table,
                  const std::function<render::Document()>& document) const {
    if (is_table()) {
        return print(table(terminal()));
    }
    const render::Document result = document();
    if (format() == Format::Json) {
        result.write_json(print);
    } else {
        print(result.csv_heading());
        result.write_csv_rows(print);
    }
}

void require_selected(const analysis::Run& run, const analysis::Reading& reading) {
    if (reading.profile.sections.empty()) {
        throw nothing_selected(run, reading.overview, reading.profile.query);
    }
}

void write_output(const std::filesystem::path& path, const std::string& text) {
    if (path == "-") {
        print(text);
    } else if (is_device(path)) {
        append_to_file(path, text);
    } else {
        replace_file(std::filesystem::weakly_canonical(path), text);
    }
}

void stream_output(const std::filesystem::path& path,
                   const std::function<void(const render::Document::Write&)>& make) {
    namespace fs = std::filesystem;
    if (path == "-") {
        return make(print);
    }
    if (is_device(path)) {
        return stream_to(path, O_APPEND, path, make);
    }
    const fs::path target = fs::weakly_canonical(path);
    const fs::path draft = target.parent_path() / (".draft-" + unique_name());
    try {
        stream_to(draft, O_CREAT | O_EXCL, path, make);
        if (std::rename(draft.c_str(), target.c_str()) != 0) {
            throw system_failure("cannot write " + path.string());
        }
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
}

void RowLimit::declare(Arguments& arguments) {
    arguments.option(
        "--top", "N",
        fmt::format("Only the N largest rows; a table has {} by default", table_default_),
        [this](const auto& word) { given_ = static_cast<std::size_t>(parse_count(word)); });
}

std::size_t RowLimit::rows(const Output& output) const {
    return given_.value_or(output.is_table() || output.is_markdown()
                               ? table_default_
                               : std::numeric_limits<std::size_t>::max());
}

void Input::declare(Arguments& arguments) {
    arguments.flag("--skip-damaged", "Read on past damaged or missing files", skip_damaged_);
}

analysis::OnDamage Input::on_damage() const {
    return [skip = skip_damaged_](const std::string& problem) {
        if (!skip) {
            throw Error{problem + "; use --skip-damaged to read the rest"};
        }
        tell(problem + "; reading the rest");
    };
}

analysis::Reading Input::read(const std::string& path, const analysis::Query& query) const {
    return read_selected(analysis::Run::open(path, on_damage(), crew()), query);
}

analysis::Overview Input::survey(const std::string& path,
                                 const std::function<void(const model::Snapshot&)>& take,
                                 model::Series series) const {
    const analysis::Run run = analysis::Run::open(path, on_damage(), crew());
    return take ? visit_run(run, take, series) : survey_run(run, series);
}

analysis::Overview Input::visit(const std::string& path, const Selection& selection,
                                const std::function<void(const model::Snapshot&)>& take) const {
    bool selected = false;
    const analysis::Run run = analysis::Run::open(path, on_damage(), crew());
    const auto visit = [&](const model::Snapshot& snapshot) {
        for (const model::Process& process : snapshot.processes) {
            selected |= analysis::selects(selection, process);
        }
        take(snapshot);
    };
    analysis::Overview overview = visit_run(run, visit, model::Series::Interval, selection);
    const analysis::Query query{.selection = selection, .by = {}};
    if (!selected) {
        throw nothing_selected(run, overview, query);
    }
    tell_of_shortfalls(path, run, overview, query);
    return overview;
}

std::vector<analysis::Reading> Input::read_repeats(const std::string& path,
                                                   const analysis::Query& query) const {
    std::vector<analysis::Reading> readings;
    for (const analysis::Run& run : analysis::Run::open_repeats(path, on_damage(), crew())) {
        readings.push_back(read_selected(run, query));
        const analysis::RunState state = readings.back().overview.state;
        if (state != analysis::RunState::Complete && !query.selection.steps) {
            tell(fmt::format("{} is {}, so its times may be short", run.path().string(),
                             word_for(state)));
        }
    }
    tell_of_estimates(path, readings.front().overview);
    return readings;
}

void tell_of_estimates(const std::string& path, const analysis::Overview& overview) {
    if (overview.thinned) {
        tell(path + ": the times of its hottest regions are estimates; `stepprof report` gives "
                    "their errors");
    }
    if (overview.sampled) {
        tell(path +
             ": its sampled functions are left out here; `stepprof report --flat` shows them");
    }
}

void check_repeats(const std::string& path, const std::vector<const analysis::Reading*>& repeats) {
    if (const auto difference = difference_among(repeats)) {
        tell(fmt::format("the runs in {} differ in their {}, so they may not be repeats", path,
                         *difference));
    }
}

void declare_choice(Arguments& arguments, const std::string& name,
                    const std::vector<std::string>& choices, const std::string& help,
                    const std::function<void(std::size_t)>& store) {
    arguments.option(name, joined(choices, "|"), help,
                     [choices, store](const auto& word) { store(choose(word, choices)); });
}

void declare_flat(Arguments& arguments, bool& flat) {
    arguments.flag("--flat", "Take each region as one, wherever it is called from", flat);
}

void declare_by_phase(Arguments& arguments, bool& by_phase) {
    declare_choice(arguments, "--by", {"phase"}, "What to keep apart; nothing by default",
                   [&by_phase](std::size_t /*choice*/) { by_phase = true; });
}

void declare_labels(Arguments& arguments, Selection& selection) {
    arguments.option("--phase", "PHASE", "Only the intervals of this phase",
                     [&](const auto& word) { selection.phase = word; });
    arguments.option("--steps", "A:B", "Only the intervals of these steps; both ends are included",
                     [&](const auto& word) { selection.steps = parse_steps(word); });
}

void declare_selection(Arguments& arguments, Selection& selection) {
    declare_labels(arguments, selection);
    arguments.option("--ranks", "LIST", "Only these ranks, as in 0,4-7",
                     [&](const auto& word) { selection.ranks = parse_ranks(word); });
}

std::size_t choose(const std::string& word, const std::vector<std::string>& choices) {
    const auto choice = std::find(choices.begin(), choices.end(), word);
    if (choice == choices.end()) {
        throw Error{quote(word) + " is not one of: " + joined(choices, ", ")};
    }
    return static_cast<std::size_t>(choice - choices.begin());
}

} // namespace stepprof::cli
