#include "analysis/query/metric.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <cctype>
#include <charconv>
#include <cmath>
#include <utility>

namespace stepprof::analysis {

/// A counter's name may hold an operator, as perf::TASK-CLOCK does, so the longest known name wins.
class Metric::Parser {
public:
    Parser(std::string_view formula, std::vector<std::string> counters)
        : rest_{formula}, names_{std::move(counters)} {
        names_.insert(names_.begin(), {"time", "calls"});
    }

    std::vector<Step> parse() && {
        sum();
        if (!rest_.empty()) {
            throw Error{"an operator is needed before " + quote(rest_)};
        }
        return std::move(steps_);
    }

private:
    using Kind = Step::Kind;

    static bool is_word(char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' ||
               letter == ':';
    }

    /// Returns the symbol if one of `symbols` comes next, or else 0.
    char take(std::string_view symbols) {
        rest_ = trimmed(rest_);
        if (rest_.empty() || symbols.find(rest_.front()) == std::string_view::npos) {
            return 0;
        }
        return std::exchange(rest_, rest_.substr(1)).front();
    }

    void sum() {
        product();
        while (const char symbol = take("+-")) {
            product();
            steps_.push_back({symbol == '+' ? Kind::Add : Kind::Subtract});
        }
    }

    void product() {
        factor();
        while (const char symbol = take("*/")) {
            factor();
            steps_.push_back({symbol == '*' ? Kind::Multiply : Kind::Divide});
        }
    }

    void factor() {
        if (take("(") != 0) {
            sum();
            if (take(")") == 0) {
                throw Error{"a bracket is not closed"};
            }
        } else if (take("-") != 0) {
            steps_.push_back({Kind::Number, 0});
            factor();
            steps_.push_back({Kind::Subtract});
        } else if (!name() && !number()) {
            throw Error{
                (rest_.empty() ? "it ends too soon" : "nothing known begins at " + quote(rest_)) +
                "; this run has " + joined(names_, ", ")};
        }
    }

    bool name() {
        std::optional<std::size_t> best;
        for (std::size_t i = 0; i < names_.size(); ++i) {
            const std::size_t size = names_[i].size();
            if (size > (best ? names_[*best].size() : 0) && rest_.starts_with(names_[i]) &&
                (rest_.size() == size || !is_word(rest_[size]))) {
                best = i;
            }
        }
        if (!best) {
            return false;
        }
        rest_.remove_prefix(names_[*best].size());
        steps_.push_back(*best < 2 ? Step{*best == 0 ? Kind::Time : Kind::Calls}
                                   : Step{Kind::Counter, 0, *best - 2});
        return true;
    }

    bool number() {
        double value = 0;
        const auto [stop, error] = std::from_chars(rest_.begin(), rest_.end(), value);
        if (error != std::errc{} || !std::isfinite(value)) {
            return false;
        }
        rest_ = {stop, rest_.end()};
        steps_.push_back({Kind::Number, value});
        return true;
    }

    std::string_view rest_;
    std::vector<std::string> names_;
    std::vector<Step> steps_;
};

Metric::Metric(std::string_view definition, const Profile& profile) : measured_{profile.measured} {
    constexpr std::size_t longest = 1000; // It bounds the parser's recursion.
    const std::size_t equals = definition.find('=');
    name_ = trimmed(definition.substr(0, equals));
    if (equals == std::string_view::npos || name_.empty() || definition.size() > longest) {
        throw Error{quote(definition) +
                    " is not a name and a formula, as in ipc=PAPI_TOT_INS/PAPI_TOT_CYC"};
    }
    steps_ = about("the formula of " + quote(name_), [&] {
        return Parser{definition.substr(equals + 1), profile.counters}.parse();
    });
}

/// Not a number where it was not measured.
double Metric::operand(const Step& step, const Row& row, bool inclusive) const {
    constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
    if (step.kind == Step::Kind::Number) {
        return step.number;
    }
    if (row.basis == Row::Basis::Sampled && (inclusive || step.kind == Step::Kind::Calls)) {
        return unknown;
    }
    if (step.kind == Step::Kind::Time) {
        return measured_.times ? ratio(inclusive ? row.inclusive : row.exclusive, kSecond)
                               : unknown;
    }
    if (step.kind == Step::Kind::Calls) {
        return measured_.calls ? static_cast<double>(row.calls) : unknown;
    }
    const auto& count = row.counters[step.counter];
    return count ? static_cast<double>(inclusive ? count->inclusive : count->exclusive) : unknown;
}

std::optional<double> Metric::of(const Row& row, bool inclusive) const {
    std::vector<double> stack;
    for (const Step& step : steps_) {
        if (step.kind < Step::Kind::Add) {
            stack.push_back(operand(step, row, inclusive));
        } else {
            const double right = stack.back();
            stack.pop_back();
            double& left = stack.back();
            if (step.kind == Step::Kind::Add || step.kind == Step::Kind::Subtract) {
                left += step.kind == Step::Kind::Add ? right : -right;
            } else {
                left = step.kind == Step::Kind::Multiply ? left * right : left / right;
            }
        }
        if (!std::isfinite(stack.back())) {
            return std::nullopt;
        }
    }
    return stack.back();
}

} // namespace stepprof::analysis
