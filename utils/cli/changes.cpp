#include "analysis/plot/plots.hpp"
#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/parse.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/output_file.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

class Changes final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        arguments.option("--min-change", "PERCENT", "Leave out smaller changes; 5% by default",
                         [this](const auto& word) { least_change_ = parse_percent(word); });
        declare_choice(arguments, "--by", {"step", "tick"},
                       "What to keep apart; steps by default, if the run has enough",
                       [this](std::size_t choice) { by_tick_ = choice == 1; });
        declare_flat(arguments, query_.flat);
        declare_selection(arguments, query_.selection);
        top_.declare(arguments);
        output_.declare(arguments);
        plot_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const std::string& path = paths_.front();
        analysis::StepSeries series = read(path);
        analysis::Changes changes =
            about(path, [&] { return analysis::find_changes(std::move(series), least_change_); });
        const std::size_t hidden = top_.hidden(std::span{&changes, 1}, output_);
        changes.rows.resize(std::min(changes.rows.size(), top_.rows(output_)));
        plot_.write([&] { return plot::changes_plot(changes); });
        output_.show(
            [&](const auto& terminal) { return render::changes_table(changes, hidden, terminal); },
            [&] { return render::changes_document(changes); });
        return kSuccess;
    }

private:
    [[nodiscard]] analysis::StepSeries read(const std::string& path) const {
        const bool labelled = query_.selection.by_label();
        if (by_tick_ == true && labelled) {
            throw Error{"--by tick: ticks have no phase or step, so those cannot be used with it"};
        }
        if (by_tick_ != true) {
            analysis::StepSeriesBuilder builder{query_};
            bool has_ticks = false;
            input_.visit(path, query_.selection, [&](const model::Snapshot& snapshot) {
                has_ticks = snapshot.header.every > 0;
                builder.add(snapshot);
            });
            analysis::StepSeries steps = std::move(builder).finish();
            if (by_tick_.has_value() || labelled || !has_ticks ||
                steps.steps.size() >= analysis::kLeastSteps) {
                return steps;
            }
        }
        analysis::Query query = query_;
        query.by.tick = true;
        analysis::StepSeriesBuilder builder{query};
        static_cast<void>(input_.survey(
            path, [&](const auto& snapshot) { builder.add(snapshot); }, query.series()));
        return std::move(builder).finish();
    }

    std::vector<std::string> paths_;
    analysis::Query query_;
    double least_change_ = 0.05;
    std::optional<bool> by_tick_;
    RowLimit top_{15};
    Output output_;
    PlotFile plot_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_changes() {
    return std::make_unique<Changes>();
}

} // namespace stepprof::cli
