#include "analysis/plot/plots.hpp"
#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/parse.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/experiment.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/output_file.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

class Diff final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN",
                           "Two runs or sets of repeats; or one, with --before and --after; or "
                           "two commands, with --launch",
                           operands_, 2);
        arguments.option(
            "--fail-above", "PERCENT",
            "Exit with 1 if something is slower by more, and with 3 if that is not settled",
            [this](const auto& word) { options_.fail_above = parse_percent(word); });
        arguments.option("--counter", "COUNTER", "Go by this counter rather than the time",
                         [this](const auto& word) { options_.counter = word; });
        declare_by_phase(arguments, query_.by.phase);
        arguments.option("--before", "SEL", "The first part: PHASE, PHASE@A:B or @A:B",
                         [this](const auto& word) {
                             before_ = {word, parse_part(word)};
                         });
        arguments.option("--after", "SEL", "The second part; the two are compared per step",
                         [this](const auto& word) {
                             after_ = {word, parse_part(word)};
                         });
        arguments.flag("--launch", "Record the two commands in turns, and compare those runs",
                       launch_);
        experiment_.declare(arguments);
        declare_flat(arguments, query_.flat);
        declare_selection(arguments, query_.selection);
        top_.declare(arguments);
        output_.declare(arguments, true);
        plot_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        options_.per_step = before_ || after_;
        if (options_.per_step ? !(before_ && after_) : operands_.size() < 2) {
            throw Error{"diff needs two runs, or one run with both --before and --after"};
        }
        if (options_.per_step && query_.selection.by_label()) {
            throw Error{"--before and --after choose the phase and steps, so leave out --phase and "
                        "--steps"};
        }
        const std::vector<std::string> paths = runs();
        const analysis::DiffSide before = side(paths.front(), before_);
        analysis::Diff diff = analysis::compare(before, side(paths.back(), after_), options_);

        plot_.write([&] { return plot::diff_plot(diff); });
        const std::size_t rows = top_.rows(output_);
        const std::size_t dropped = analysis::keep_top(diff, rows, top_.was_given() ? 0 : rows);
        const std::size_t hidden = top_.was_given() ? 0 : dropped;
        if (output_.is_markdown()) {
            print(render::diff_markdown(diff, hidden));
        } else {
            output_.show(
                [&](const auto& terminal) { return render::diff_table(diff, hidden, terminal); },
                [&] { return render::diff_document(diff); });
        }
        if (!options_.fail_above || diff.gate.outcome == analysis::Outcome::Pass) {
            return kSuccess;
        }
        return diff.gate.outcome == analysis::Outcome::Fail ? kFoundIt : kInconclusive;
    }

private:
    struct Part {
        std::string text;
        Selection selection;
    };

    [[nodiscard]] std::vector<std::string> runs() const {
        if (!launch_) {
            experiment_.require_unused();
            return operands_;
        }
        std::vector<Variant> variants;
        for (const std::string& line : operands_) {
            variants.push_back({variants.empty() ? "before" : "after", command_from({line})});
            if (options_.counter) {
                variants.back().options = {"--counters", *options_.counter};
            }
        }
        return experiment_.launch("diff", variants, [this](const std::string& run) {
            const analysis::DiffSide first = side(run, std::nullopt);
            analysis::compare(first, first, options_);
        });
    }

    [[nodiscard]] analysis::DiffSide side(const std::string& path,
                                          const std::optional<Part>& part) const {
        analysis::DiffSide result{path, {}};
        analysis::Query query = query_;
        if (const std::string selected = format_selection(query.selection); !selected.empty()) {
            result.label += " " + selected;
        }
        if (part) {
            result.label += ", " + part->text;
            query.selection.phase = part->selection.phase;
            query.selection.steps = part->selection.steps;
        }
        result.repeats = input_.read_repeats(path, query);
        std::vector<const analysis::Reading*> repeats;
        repeats.reserve(result.repeats.size());
        for (const analysis::Reading& reading : result.repeats) {
            repeats.push_back(&reading);
        }
        check_repeats(path, repeats);
        return result;
    }

    std::vector<std::string> operands_;
    analysis::Query query_;
    analysis::DiffOptions options_;
    std::optional<Part> before_;
    std::optional<Part> after_;
    bool launch_ = false;
    Experiment experiment_{"--launch", 10};
    RowLimit top_{15};
    Output output_;
    PlotFile plot_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_diff() {
    return std::make_unique<Diff>();
}

} // namespace stepprof::cli
