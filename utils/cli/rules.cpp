#include "analysis/render/rules.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/output.hpp"

namespace stepprof::cli {
namespace {

class Rules final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("FILE", "A fuzzy rule base", paths_, 1);
        arguments.option(
            "--set", "NAME=VALUE", "Give this name a value; each input needs one",
            [this](const auto& setting) { set(setting); }, true);
        arguments.option(
            "--defuzzifier", "centroid|height|mean-of-maxima",
            "How an output's sets become a number; centroid by default",
            [this](const auto& name) { trial_.defuzzifier = fuzzy::defuzzifier_named(name); });
        output_.declare(arguments);
    }

    int run() override {
        trial_.base = fuzzy::read_rules(paths_.front());
        try {
            trial_.evaluation = fuzzy::evaluate(trial_.base, trial_.inputs, trial_.defuzzifier);
        } catch (const Error& error) {
            throw Error{std::string{error.what()} + " (" + usage() + ")"};
        }
        output_.show([&](const auto& terminal) { return render::rules_table(trial_, terminal); },
                     [&] { return render::rules_document(trial_); });
        return kSuccess;
    }

private:
    void set(const std::string& setting) {
        const std::vector<std::string> sides = split(setting, '=');
        const auto value = sides.size() == 2 ? to_real(sides[1]) : std::nullopt;
        if (!value) {
            throw Error{quote(setting) + " is not a name and a finite number, such as load=0.75"};
        }
        if (!trial_.inputs.emplace(sides[0], *value).second) {
            throw Error{quote(sides[0]) + " is set twice"};
        }
    }

    [[nodiscard]] std::string usage() const {
        std::string text = printable(paths_.front()) + " takes";
        for (const fuzzy::Variable& input : trial_.base.inputs()) {
            text.append(" --set ").append(input.name).append("=X");
        }
        return text;
    }

    std::vector<std::string> paths_;
    render::RulesTrial trial_;
    Output output_;
};

} // namespace

std::unique_ptr<Command> make_rules() {
    return std::make_unique<Rules>();
}

} // namespace stepprof::cli
