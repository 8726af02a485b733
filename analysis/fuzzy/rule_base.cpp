#include "analysis/fuzzy/rule_base.hpp"

#include "analysis/fuzzy/names.hpp"
#include "analysis/fuzzy/syntax.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <limits>

namespace stepprof::fuzzy {
namespace {

std::vector<Variable> with_role(const std::vector<Variable>& variables, Role role) {
    std::vector<Variable> chosen;
    std::copy_if(variables.begin(), variables.end(), std::back_inserter(chosen),
                 [role](const Variable& variable) { return variable.role == role; });
    return chosen;
}

std::string clause_text(const RuleBase& base, const Clause& clause, const char* sign) {
    const Variable& variable = base.variables[clause.variable];
    return variable.name + sign + variable.sets[clause.set].name;
}

} // namespace

double Set::membership(double value) const {
    const double nearest = std::clamp(value, top_low, top_high);
    if (value == nearest) {
        return 1;
    }
    const double width = value < nearest ? left : right;
    const double from_foot = width - std::abs(value - nearest);
    // In binary 0.5 - 0.4 is less than 0.1, and that must not fire a rule at the foot of a slope.
    const double rounding =
        2 * std::numeric_limits<double>::epsilon() * (std::abs(nearest) + width);
    return from_foot > rounding ? from_foot / width : 0;
}

std::vector<Variable> RuleBase::inputs() const {
    return with_role(variables, Role::Input);
}

std::vector<Variable> RuleBase::outputs() const {
    return with_role(variables, Role::Output);
}

std::size_t RuleBase::index_of(std::string_view variable) const {
    for (std::size_t i = 0; i < variables.size(); ++i) {
        if (variables[i].name == variable) {
            return i;
        }
    }
    throw Error{quote(variable) + " is not a variable" + way_out(variable, names_of(variables))};
}

std::string RuleBase::condition_text(const Rule& rule) const {
    std::string text;
    for (const Clause& condition : rule.conditions) {
        text.append(text.empty() ? "" : " && ").append(clause_text(*this, condition, " == "));
    }
    return text;
}

std::string RuleBase::conclusion_text(const Rule& rule) const {
    return clause_text(*this, rule.conclusion, " = ");
}

RuleBase parse_rules(std::string_view text, std::string_view source_name) {
    try {
        return resolve(parse_syntax(text));
    } catch (const Error& error) {
        throw Error{printable(source_name) + ":" + error.what()};
    }
}

RuleBase read_rules(const std::filesystem::path& path) {
    errno = 0;
    const auto text = read_file(path);
    if (!text) {
        const int code = errno;
        const std::string what = "cannot read " + printable(path.string());
        if (code != 0) {
            throw system_failure(what, code);
        }
        throw Error{what + ": it is not a regular file"};
    }
    return parse_rules(*text, path.string());
}

} // namespace stepprof::fuzzy
