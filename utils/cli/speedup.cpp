#include "analysis/plot/plots.hpp"
#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/experiment.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/output_file.hpp"
#include "utils/cli/shared_options.hpp"

#include <map>
#include <set>

namespace stepprof::cli {
namespace {

class Speedup final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN",
                           "Runs or sets of repeats, with different numbers of workers; or "
                           "with --sweep, a command after --",
                           operands_, 0);
        arguments.flag("--weak", "The work grows with the workers", options_.weak);
        arguments.option(
            "--over", "workers|ranks|threads|PARAM",
            "What counts as the workers; by default the parameter workers, or ranks times threads",
            [this](const auto& word) { options_.over = word; });
        arguments.option("--predict", "N", "Fit a model, and give the time on N workers",
                         [this](const auto& word) { options_.predict = parse_count(word); });
        declare_by_phase(arguments, query_.by.phase);
        arguments.option("--sweep", "LIST", "Record the command with each of these in place of {p}",
                         [this](const auto& list) { sweep_ = parse_sweep(list); });
        experiment_.declare(arguments);
        declare_flat(arguments, query_.flat);
        declare_selection(arguments, query_.selection);
        top_.declare(arguments);
        output_.declare(arguments);
        plot_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        std::vector<analysis::Reading> readings;
        std::map<std::int64_t, std::map<std::string, std::vector<std::size_t>>> by_workers;
        for (const std::string& path : runs()) {
            for (analysis::Reading& reading : input_.read_repeats(path, query_)) {
                about(path, [&] {
                    reading.profile.require_times();
                    by_workers[options_.workers_of(reading.overview)][path].push_back(
                        readings.size());
                });
                readings.push_back(std::move(reading));
            }
        }
        analysis::Speedup speedup = analysis::speedup_profile(readings, options_);
        for (const auto& [workers, by_path] : by_workers) {
            std::vector<std::string> paths;
            for (const auto& [path, positions] : by_path) {
                std::vector<const analysis::Reading*> repeats;
                for (const std::size_t position : positions) {
                    repeats.push_back(&readings[position]);
                }
                check_repeats(path, repeats);
                paths.push_back(path);
            }
            if (paths.size() > 1) {
                speedup.warnings.push_back(
                    joined(paths, ", ") + " each have " + counted(workers, "worker") +
                    ", so they count as repeats; --param workers=N records another number");
            }
        }
        const std::size_t hidden = top_.hidden(speedup.sections, output_);
        plot_.write([&] { return plot::speedup_plot(speedup); });
        analysis::keep_top(speedup, top_.rows(output_));
        output_.show(
            [&](const auto& terminal) { return render::speedup_table(speedup, hidden, terminal); },
            [&] { return render::speedup_document(speedup); });
        std::for_each(speedup.warnings.begin(), speedup.warnings.end(), tell);
        return kSuccess;
    }

private:
    [[nodiscard]] std::vector<std::string> runs() const {
        if (sweep_.empty()) {
            experiment_.require_unused();
            return operands_;
        }
        if (!has_placeholder(operands_)) {
            throw Error{"--sweep: the command has no {p}, as in: -- mpirun -np {p} ./solver"};
        }
        analysis::require_points(sweep_.size(), options_);
        std::vector<Variant> variants;
        for (const int workers : sweep_) {
            const std::string number = std::to_string(workers);
            variants.push_back({"p-" + number,
                                command_from(with_workers(operands_, workers)),
                                {"--param", options_.over + "=" + number}});
        }
        return experiment_.launch("sweep", variants, [this](const std::string& run) {
            static_cast<void>(input_.read(run, query_));
        });
    }

    std::vector<std::string> operands_;
    analysis::Query query_;
    analysis::ScalingOptions options_;
    std::set<int> sweep_;
    Experiment experiment_{"--sweep", 3};
    RowLimit top_{40};
    Output output_;
    PlotFile plot_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_speedup() {
    return std::make_unique<Speedup>();
}

} // namespace stepprof::cli
