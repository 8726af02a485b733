#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

class Comm final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        declare_choice(
            arguments, "--shade", {"bytes", "messages"},
            "What the matrix is shaded by; bytes by default",
            [this](std::size_t choice) { view_.measure = static_cast<render::Measure>(choice); });
        declare_choice(arguments, "--by", {"site", "size"},
                       "What to keep apart; the MPI calls' sites by default",
                       [this](std::size_t choice) { view_.by_size = choice == 1; });
        declare_selection(arguments, selection_);
        top_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        analysis::TrafficBuilder builder{selection_};
        input_.visit(paths_.front(), selection_,
                     [&](const auto& snapshot) { builder.add(snapshot); });
        analysis::Traffic traffic = std::move(builder).finish();
        if (!traffic.reduced.has_peers() && !output_.is_table()) {
            tell("a reduced run does not keep whom a message was for, so there are no rows");
        }
        view_.rows = top_.rows(output_);
        if (!output_.is_table() &&
            view_.rows < std::max(traffic.pairs.size(), traffic.sites.size())) {
            traffic.pairs = analysis::top_pairs(traffic, view_.rows);
            traffic.sites.resize(std::min(view_.rows, traffic.sites.size()));
        }
        output_.show(
            [&](const auto& terminal) { return render::comm_table(traffic, view_, terminal); },
            [&] { return render::comm_document(traffic); });
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    Selection selection_;
    render::CommView view_;
    RowLimit top_{10};
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_comm() {
    return std::make_unique<Comm>();
}

} // namespace stepprof::cli
