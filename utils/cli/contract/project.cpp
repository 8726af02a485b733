#include "analysis/contract/contract_file.hpp"
#include "analysis/contract/projection.hpp"
#include "utils/base/error.hpp"
#include "utils/cli/output_file.hpp"

namespace stepprof::cli {
namespace {

class ContractProject final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("FILE", "A contract", paths_, 1);
        arguments.option("--machine", "FILE",
                         "A machine's description; the contract is projected onto it",
                         [this](const auto& word) { machine_ = contract::read_machine(word); });
        arguments.flag("--single", "Predict all times from one figure of merit, as work over rate",
                       single_);
        declare_output_file(arguments, [this](const auto& word) { output_ = word; });
    }

    int run() override {
        if (!machine_ && !single_) {
            throw Error{"give --machine FILE; see stepprof contract project --help"};
        }
        contract::Contract terms = contract::read_contract(paths_.front());
        about(paths_.front(), [&] {
            terms = machine_ ? contract::projected_onto(terms, *machine_) : terms;
            terms = single_ ? contract::with_one_figure_of_merit(terms) : terms;
        });
        write_output(output_, contract::contract_text(terms));
        return kSuccess;
    }

private:
    std::vector<std::string> paths_;
    std::optional<contract::Machine> machine_;
    bool single_ = false;
    std::string output_ = kStandardOutput;
};

} // namespace

std::unique_ptr<Command> make_contract_project() {
    return std::make_unique<ContractProject>();
}

} // namespace stepprof::cli
