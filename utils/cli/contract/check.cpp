#include "analysis/contract/contract_file.hpp"
#include "analysis/contract/projection.hpp"
#include "analysis/render/verdicts.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/contract/reaction.hpp"
#include "utils/cli/following.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

namespace stepprof::cli {
namespace {

class ContractCheck final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("FILE RUN", "A contract, and a run that may still be going", paths_, 2);
        arguments.option("--machine", "FILE",
                         "A machine's description; the contract is first projected onto it",
                         [this](const auto& word) { machine_ = contract::read_machine(word); });
        arguments.option("--rules", "FILE", "Grade with this fuzzy rule base",
                         [this](const auto& word) { grader_ = contract::read_grader(word); });
        reaction_.declare(arguments);
        declare_labels(arguments, selection_);
        following_.declare(arguments);
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        if (paths_.size() != 2) {
            throw Error{"give a contract and a run; see stepprof contract check --help"};
        }
        if (analysis::Run::is_foreign(paths_[1])) {
            throw Error{paths_[1] + ": another tool's profile has no intervals to grade"};
        }
        contract::Contract terms = contract::read_contract(paths_[0]);
        if (machine_) {
            terms = about(paths_[0], [&] { return contract::projected_onto(terms, *machine_); });
        }
        const contract::Check check = follow({std::move(terms), grader_, selection_});
        output_.show(
            [&](const auto& terminal) {
                return following_.is_replay() ? render::check_table(check, terminal)
                                              : render::check_summary(check, terminal);
            },
            [&] { return render::check_document(check); });
        constexpr std::array statuses{kSuccess, kFoundIt, kInconclusive};
        return statuses.at(static_cast<std::size_t>(check.summary.outcome));
    }

private:
    contract::Check follow(contract::Checker checker) {
        analysis::OverviewBuilder overview;
        Remote remote{paths_[1], "contract " + std::filesystem::path{paths_[0]}.filename().string(),
                      following_.timeout()};
        std::vector<std::string> skipped;
        const auto on_damage = [&, report = input_.on_damage()](const std::string& problem) {
            report(problem);
            skipped.push_back(problem);
        };
        const auto take = [&](const analysis::Period& period) {
            const std::size_t first = checker.verdicts().size();
            for (const model::Snapshot& snapshot : period.snapshots) {
                overview.add(snapshot);
                about(paths_[0], [&] { checker.add(snapshot); });
            }
            about(paths_[0], [&] { checker.flush(); });
            for (std::size_t i = first; i < checker.verdicts().size(); ++i) {
                if (output_.is_table() && !following_.is_replay()) {
                    print(i == 0 ? render::verdict_heading(terminal()) : "");
                    print(render::verdict_line(checker.verdicts()[i], terminal()));
                }
                reaction_.see(checker.verdicts()[i], following_.is_old_news(period), remote);
            }
        };
        const analysis::Listing listing =
            following_.follow(paths_[1], model::Series::Interval, on_damage, take);
        return std::move(checker).finish(overview.finish(listing, skipped).state,
                                         reaction_.streak());
    }

    std::vector<std::string> paths_;
    std::optional<contract::Machine> machine_;
    contract::Grader grader_;
    Selection selection_;
    Reaction reaction_;
    Following following_{10 * kSecond}; ///< A mistyped name must not hang a CI job.
    Output output_;
    Input input_;
};

} // namespace

std::unique_ptr<Command> make_contract_check() {
    return std::make_unique<ContractCheck>();
}

} // namespace stepprof::cli
