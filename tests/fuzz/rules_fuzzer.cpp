#include "tests/fuzz/fuzzers.hpp"

#include "analysis/fuzzy/inference.hpp"
#include "tests/fuzz/file_edits.hpp"
#include "tests/support/rule_samples.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <array>

namespace stepprof::fuzz {
namespace {

/// Blind edits seldom leave a rule base valid, so they would not reach odd shapes.
void change_digit(std::string& text, Input& input) {
    constexpr std::array numbers{"0", "1", "7", "50", "0.1", "1e100", "1e-100", "1e-16", "-1"};
    const std::size_t place = text.find_first_of("0123456789", input.below(text.size() + 1));
    if (place != std::string::npos) {
        text.replace(place, 1, numbers[input.below(numbers.size())]);
    }
}

void check_evaluation(const fuzzy::RuleBase& base, const fuzzy::Evaluation& evaluation) {
    std::vector<bool> fired(base.variables.size());
    for (std::size_t i = 0; i < base.rules.size(); ++i) {
        const double strength = evaluation.strengths[i];
        require(strength >= 0 && strength <= 1, "a strength is from 0 to 1");
        if (strength > 0) {
            fired[base.rules[i].conclusion.variable] = true;
        }
    }
    for (const fuzzy::Variable& output : base.outputs()) {
        const std::optional<double> value = evaluation.outputs.at(output.name);
        require(value.has_value() == fired[base.index_of(output.name)],
                "an output has a value just if a rule for it fires");
        require(!value || (*value >= output.low && *value <= output.high),
                "an output is within its range");
    }
}

} // namespace

bool fuzz_rules(Input input) {
    constexpr std::array samples{test::kFurnaceRules, test::kContractRules, test::kChainedRules};
    constexpr std::array words{"//",
                               "\r",
                               ";",
                               "}",
                               "e99",
                               "nan",
                               "\xef\xbb\xbf",
                               " && load == heavy",
                               "if (nodes == more) load = heavy;",
                               "if (furnace == off) furnace = full;"};
    std::string text{samples[input.below(samples.size())]};
    const double share = input.byte() / 200.0 - 0.1;
    while (!input.empty()) {
        if (input.below(2) == 0) {
            change_digit(text, input);
        } else {
            edit_file(text, input, words);
        }
    }
    fuzzy::RuleBase base;
    try {
        base = fuzzy::parse_rules(text, "sample");
    } catch (const Error& error) {
        const std::string message = error.what();
        require(message.starts_with("sample:") && message.find_first_of("123456789") == 7,
                "an error gives its place");
        require(message == printable(message), "an error is one printable line");
        return true;
    }
    fuzzy::Inputs inputs;
    for (const fuzzy::Variable& variable : base.inputs()) {
        inputs[variable.name] = variable.low + share * (variable.high - variable.low);
    }
    for (const char* name : {"centroid", "height", "mean-of-maxima"}) {
        check_evaluation(base, fuzzy::evaluate(base, inputs, fuzzy::defuzzifier_named(name)));
    }
    return false;
}

} // namespace stepprof::fuzz
