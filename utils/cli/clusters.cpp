#include "analysis/render/classes.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

std::size_t steps_in(const std::string& word) {
    return static_cast<std::size_t>(parse_count(word));
}

class Clusters final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        declare_choice(arguments, "--by", {"rank", "step"}, "What to keep apart; ranks by default",
                       [this](std::size_t choice) { by_step_ = choice == 1; });
        arguments.option("--tolerance", "PERCENT",
                         "Smaller differences do not count; between classes, 10% by default",
                         [this](const auto& word) { query_.tolerance = parse_tolerance(word); });
        arguments.option("--window-length", "N", "Average over this many steps; 1 by default",
                         [this](const auto& word) { query_.window = steps_in(word); });
        arguments.option("--increment", "N",
                         "The steps from one window to the next; by default a window's length",
                         [this](const auto& word) { query_.increment = steps_in(word); });
        arguments.flag("--times", "Also go by each region's time outside waits", query_.with_times);
        declare_work(arguments, query_.source.work);
        declare_selection(arguments, query_.source.selection);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const std::string& path = paths_.front();
        signature::ClassesBuilder builder{query_};
        input_.visit(path, query_.source.selection, [&](const model::Snapshot& snapshot) {
            about(path, [&] { builder.add(snapshot); });
        });
        const signature::RunClasses classes =
            about(path, [&] { return std::move(builder).finish(); });
        if (classes.ranks.empty()) {
            throw Error{path + ": only each rank's first process counts, and none is selected"};
        }
        if (by_step_ && classes.windows.empty()) {
            throw Error{path + ": it has " + counted(classes.steps, "step") +
                        (classes.steps > 0 ? ", too few for the window"
                                           : "; call stepprof_dump, or record with --dump-after")};
        }
        output_.show(
            [&](const auto& terminal) {
                return render::classes_table(classes, by_step_, terminal);
            },
            [&] { return render::classes_document(classes, by_step_); });
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    signature::ClassQuery query_;
    bool by_step_ = false;
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_clusters() {
    return std::make_unique<Clusters>();
}

} // namespace stepprof::cli
