#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"

namespace stepprof::cli {
namespace {

class Info final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run", paths_, 1);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        analysis::Overview overview = input_.survey(paths_.front());
        overview.actions = analysis::read_actions(paths_.front(), overview.warnings);
        output_.show([&](const auto& terminal) { return render::info_table(overview, terminal); },
                     [&] { return render::info_document(overview); });
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_info() {
    return std::make_unique<Info>();
}

} // namespace stepprof::cli
