#include "analysis/render/proposal.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/output_file.hpp"

namespace stepprof::cli {
namespace {

class Select final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run; or several, whose proposals are joined", paths_, 0);
        declare_output_file(arguments, [this](const auto& word) { file_ = word; });
        arguments.option("--min-calls", "N",
                         "Leave out only functions with this many calls; 10000 by default",
                         [this](const auto& word) { terms_.least_calls = parse_count(word); });
        arguments.option("--max-mean", "DURATION",
                         "And whose mean call is shorter than this; 1us by default",
                         [this](const auto& word) { terms_.longest_mean = parse_duration(word); });
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        std::vector<analysis::Profile> profiles;
        profiles.reserve(paths_.size());
        for (const std::string& path : paths_) {
            profiles.push_back(input_.read(path, analysis::proposal_query()).profile);
        }
        const analysis::Proposal proposal = analysis::propose(profiles, terms_);
        if (file_) {
            write_output(*file_, render::proposal_toml(proposal));
        }
        output_.show(
            [&](const auto& /*terminal*/) { return file_ ? "" : render::proposal_toml(proposal); },
            [&] { return render::proposal_document(proposal); });
        if (file_) {
            tell(render::proposal_summary(proposal));
        }
        if (proposal.nameless > 0) {
            tell(counted(proposal.nameless, "such function") +
                 " cannot be listed for want of a name; is the program stripped?");
        }
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    std::optional<std::filesystem::path> file_;
    analysis::ProposalTerms terms_;
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_select() {
    return std::make_unique<Select>();
}

} // namespace stepprof::cli
