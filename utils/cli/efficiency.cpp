#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

class Efficiency final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        arguments.option("--region", "REGION", "Only this region and what it calls",
                         [this](const auto& word) { query_.region = word; });
        declare_by_phase(arguments, query_.by_phase);
        declare_choice(arguments, "--over", {"ranks", "threads"},
                       "What counts as the workers; ranks by default, or with one rank its threads",
                       [this](std::size_t choice) { query_.over_threads = choice == 1; });
        arguments.option("--reference", "RUN",
                         "A run on fewer workers, for the computation scaling",
                         [this](const auto& word) { reference_ = word; });
        arguments.flag("--weak", "The work grows with the workers; with --reference", weak_);
        declare_selection(arguments, query_.selection);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        if (weak_ && !reference_) {
            throw Error{"--weak goes with --reference"};
        }
        analysis::Efficiency efficiency = measure(paths_.front());
        if (reference_) {
            query_.over_threads = efficiency.over_threads;
            analysis::compare_computation(efficiency, measure(*reference_), weak_);
        }
        output_.show(
            [&](const auto& terminal) { return render::efficiency_table(efficiency, terminal); },
            [&] { return render::efficiency_document(efficiency); });
        return kSuccess;
    }

private:
    [[nodiscard]] analysis::Efficiency measure(const std::string& path) const {
        analysis::EfficiencyBuilder builder{query_};
        bool has_mpi = false;
        const analysis::Overview overview =
            input_.visit(path, query_.selection, [&](const model::Snapshot& snapshot) {
                about(path, [&] { builder.add(snapshot); });
                for (const model::Path& each : snapshot.paths) {
                    has_mpi |= is_mpi(each.category);
                }
            });
        if (overview.ranks > 1 && !has_mpi) {
            tell(path + " has no MPI calls, so waiting for other ranks counts as useful; record it "
                        "with stepprof run, or link stepprof::mpi");
        }
        return about(path, [&] { return std::move(builder).finish(); });
    }

    std::vector<std::string> paths_;
    analysis::EfficiencyQuery query_;
    std::optional<std::string> reference_;
    bool weak_ = false;
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_efficiency() {
    return std::make_unique<Efficiency>();
}

} // namespace stepprof::cli
