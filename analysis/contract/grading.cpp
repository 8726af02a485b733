#include "analysis/contract/grading.hpp"

#include "analysis/fuzzy/inference.hpp"
#include "analysis/fuzzy/names.hpp"
#include "utils/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace stepprof::contract {
namespace {

constexpr std::string_view kUsualRules = R"(
rulebase Contract;
var distanceFromCentroid(0, 100) { set trapez SHORT(0, 4, 1, 4); set trapez LONG(8, 100, 4, 0); }
var contract(-1, 2) { set triangle OK(1, 1, 1); set triangle VIOLATED(0, 1, 1); }
if (distanceFromCentroid == SHORT) { contract = OK; }
if (distanceFromCentroid == LONG) { contract = VIOLATED; }
)";

/// The rules' distances are in quarters of a radius, so that SHORT ends at one radius.
constexpr double kPerRadius = 4;

constexpr auto kOffers = std::to_array<std::string_view>(
    {"distanceFromCentroid", "applicationDistance", "systemDistance", "timeDistance", "step"});

std::size_t first_line_testing(const fuzzy::RuleBase& rules, const std::string& name) {
    for (const fuzzy::Rule& rule : rules.rules) {
        for (const fuzzy::Clause& clause : rule.conditions) {
            if (rules.variables[clause.variable].name == name) {
                return rule.line;
            }
        }
    }
    return 0;
}

} // namespace

double Distances::largest() const {
    return std::max({application, system, time});
}

Grader::Grader() : Grader{fuzzy::parse_rules(kUsualRules, "the usual rules")} {}

Grader::Grader(fuzzy::RuleBase rules) : rules_{std::move(rules)} {
    for (const fuzzy::Variable& input : rules_.inputs()) {
        const auto* offer = std::find_if(kOffers.begin(), kOffers.end(), [&](auto name) {
            return lower_case(name) == lower_case(input.name);
        });
        if (offer == kOffers.end()) {
            throw Error{fmt::format("line {}: a contract gives its rules no {}{}",
                                    first_line_testing(rules_, input.name), quote(input.name),
                                    fuzzy::way_out(input.name, {kOffers.begin(), kOffers.end()}))};
        }
        inputs_.emplace_back(input.name, offer - kOffers.begin());
    }
    for (const fuzzy::Variable& output : rules_.outputs()) {
        output_ = lower_case(output.name) == "contract" ? output.name : output_;
    }
    if (output_.empty()) {
        throw Error{"no rule sets the variable 'contract', which is the grade"};
    }
}

std::optional<double> Grader::grade(const Distances& distances, std::int64_t step) const {
    const std::array<double, kOffers.size()> offered{
        kPerRadius * distances.largest(), kPerRadius * distances.application,
        kPerRadius * distances.system, kPerRadius * distances.time, static_cast<double>(step)};
    fuzzy::Inputs inputs;
    for (const auto& [name, position] : inputs_) {
        inputs[name] = offered.at(position);
    }
    const std::optional<double> value = fuzzy::evaluate(rules_, inputs).outputs.at(output_);
    if (!value) {
        return std::nullopt;
    }
    // Rounding must not put a full grade below a threshold of 1.
    constexpr double places = 1e9;
    return std::min(std::round(std::max(0.0, *value) * places) / places, 1.0);
}

Grader read_grader(const std::filesystem::path& path) {
    fuzzy::RuleBase rules = fuzzy::read_rules(path);
    return about(printable(path.string()), [&] { return Grader{std::move(rules)}; });
}

} // namespace stepprof::contract
