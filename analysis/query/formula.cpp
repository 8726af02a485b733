#include "analysis/query/formula.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <cmath>

namespace stepprof::analysis {

/// A counter's name may hold an operator, as perf::TASK-CLOCK does, so the longest known name wins.
class Formula::Parser {
public:
    Parser(std::string_view text, const std::vector<std::string>& names)
        : rest_{text}, names_{names} {}

    std::vector<Step> parse() && {
        operation(0);
        if (!rest_.empty()) {
            throw Error{"an operator is needed before " + quote(rest_)};
        }
        return std::move(steps_);
    }

private:
    struct Operator {
        std::string_view symbol;
        Kind kind;
        int level; ///< A higher one binds tighter.
    };

    static constexpr int kTightest = 4;
    static constexpr auto kOperators = std::to_array<Operator>({
        {"or", Kind::Or, 0},
        {"and", Kind::And, 1},
        {"<=", Kind::AtMost, 2},
        {">=", Kind::AtLeast, 2},
        {"<", Kind::Less, 2},
        {">", Kind::Greater, 2},
        {"+", Kind::Add, 3},
        {"-", Kind::Subtract, 3},
        {"*", Kind::Multiply, kTightest},
        {"/", Kind::Divide, kTightest},
    });

    static bool is_word(char letter) {
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' ||
               letter == ':';
    }

    /// Whether `token` comes next, and is not just the start of a longer word.
    bool sees(std::string_view token) {
        rest_ = trimmed(rest_);
        return !token.empty() && rest_.starts_with(token) &&
               (rest_.size() == token.size() || !is_word(token.back()) ||
                !is_word(rest_[token.size()]));
    }

    bool take(std::string_view token) {
        const bool seen = sees(token);
        rest_.remove_prefix(seen ? token.size() : 0);
        return seen;
    }

    void operation(int level) {
        if (level > kTightest) {
            return factor();
        }
        operation(level + 1);
        for (;;) {
            const auto* const next =
                std::find_if(kOperators.begin(), kOperators.end(), [&](const Operator& known) {
                    return known.level == level && take(known.symbol);
                });
            if (next == kOperators.end()) {
                return;
            }
            operation(level + 1);
            steps_.push_back({next->kind});
        }
    }

    void factor() {
        if (take("(")) {
            operation(0);
            if (!take(")")) {
                throw Error{"a bracket is not closed"};
            }
        } else if (take("-")) {
            steps_.push_back({Kind::Number, 0});
            factor();
            steps_.push_back({Kind::Subtract});
        } else if (!name() && !number()) {
            throw Error{
                (rest_.empty() ? "it ends too soon" : "nothing known begins at " + quote(rest_)) +
                "; it may use " + joined(names_, ", ")};
        }
    }

    bool name() {
        std::optional<std::size_t> best;
        for (std::size_t i = 0; i < names_.size(); ++i) {
            if (names_[i].size() > (best ? names_[*best].size() : 0) && sees(names_[i])) {
                best = i;
            }
        }
        if (best) {
            take(names_[*best]);
            steps_.push_back({Kind::Name, 0, *best});
        }
        return best.has_value();
    }

    bool number() {
        static constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
            {{"%", 1e-2}, {"ns", 1e-9}, {"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}});
        double value = 0;
        const auto [stop, error] = std::from_chars(rest_.begin(), rest_.end(), value);
        if (error != std::errc{} || !std::isfinite(value)) {
            return false;
        }
        rest_ = {stop, rest_.end()};
        const auto* const unit = std::find_if(
            units.begin(), units.end(), [this](const auto& known) { return take(known.first); });
        steps_.push_back({Kind::Number, value * (unit != units.end() ? unit->second : 1)});
        return true;
    }

    std::string_view rest_;
    const std::vector<std::string>& names_;
    std::vector<Step> steps_;
};

Formula::Formula(std::string_view text, const std::vector<std::string>& names) {
    constexpr std::size_t longest = 1000; // It bounds the parser's recursion.
    if (text.size() > longest) {
        throw Error{"it is longer than " + std::to_string(longest) + " bytes"};
    }
    steps_ = Parser{text, names}.parse();
}

double Formula::combine(Kind kind, double left, double right) {
    const auto truth = [](bool holds) { return holds ? 1.0 : 0.0; };
    switch (kind) {
    case Kind::Add:
        return left + right;
    case Kind::Subtract:
        return left - right;
    case Kind::Multiply:
        return left * right;
    case Kind::Divide:
        return left / right;
    case Kind::Less:
        return truth(left < right);
    case Kind::AtMost:
        return truth(left <= right);
    case Kind::Greater:
        return truth(left > right);
    case Kind::AtLeast:
        return truth(left >= right);
    case Kind::And:
        return truth(left != 0 && right != 0);
    default:
        return truth(left != 0 || right != 0);
    }
}

std::optional<double> Formula::value(const Figures& figures) const {
    std::vector<double> stack;
    for (const Step& step : steps_) {
        if (step.kind < Kind::Add) {
            stack.push_back(step.kind == Kind::Number ? step.number : figures(step.name));
        } else {
            const double right = stack.back();
            stack.pop_back();
            stack.back() = combine(step.kind, stack.back(), right);
        }
        if (!std::isfinite(stack.back())) {
            return std::nullopt;
        }
    }
    return stack.back();
}

std::vector<std::size_t> Formula::names_used() const {
    std::vector<std::size_t> names;
    for (const Step& step : steps_) {
        if (step.kind == Kind::Name &&
            std::find(names.begin(), names.end(), step.name) == names.end()) {
            names.push_back(step.name);
        }
    }
    return names;
}

} // namespace stepprof::analysis
