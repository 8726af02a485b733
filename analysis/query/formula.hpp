#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::analysis {

/// Arithmetic and comparisons over named figures, as people type them.
class Formula {
public:
    /// The figure with that position among the names, or not a number if it was not measured.
    using Figures = std::function<double(std::size_t name)>;

    /// It has numbers, which may end in % or a unit of time, `names`, brackets, and from the
    /// tightest binding on * /, + -, < <= > >=, `and` and `or`. What is true is 1. Throws an Error
    /// that says where it goes wrong.
    Formula(std::string_view text, const std::vector<std::string>& names);

    /// Nothing if it needs what was not measured, or divides by zero.
    [[nodiscard]] std::optional<double> value(const Figures& figures) const;

    [[nodiscard]] bool is_condition() const { return steps_.back().kind >= Kind::Less; }

    /// The positions of the names that it uses, each once.
    [[nodiscard]] std::vector<std::size_t> names_used() const;

private:
    class Parser;

    enum class Kind {
        Number,
        Name,
        Add,
        Subtract,
        Multiply,
        Divide,
        Less,
        AtMost,
        Greater,
        AtLeast,
        And,
        Or,
    };

    struct Step {
        Kind kind = Kind::Number;
        double number = 0;
        std::size_t name = 0;
    };

    static double combine(Kind kind, double left, double right);

    std::vector<Step> steps_; ///< In postfix order.
};

} // namespace stepprof::analysis
