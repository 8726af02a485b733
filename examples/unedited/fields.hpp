#pragma once

// Expression templates: `a = b + 2.0 * c` is one loop, once a dozen tiny functions are inlined.

#include <cstddef>
#include <vector>

namespace fields {

template <class Derived>
struct Expression {
    [[nodiscard]] const Derived& self() const { return static_cast<const Derived&>(*this); }

private:
    friend Derived;
    Expression() = default;
};

/// Values at the points from 1 to size(), between two ends that stay at zero.
template <class T>
class Field : public Expression<Field<T>> {
public:
    explicit Field(std::size_t points) : values_(points + 2) {}

    [[nodiscard]] std::size_t size() const { return values_.size() - 2; }
    T operator[](std::size_t i) const { return values_[i]; }
    T& at(std::size_t i) { return values_[i]; }

    template <class E>
    void assign(const Expression<E>& expression) {
        const E& source = expression.self();
        for (std::size_t i = 1, last = size(); i <= last; ++i) {
            at(i) = source[i];
        }
    }

private:
    std::vector<T> values_;
};

/// What a function of the index gives.
template <class Function>
class Formula : public Expression<Formula<Function>> {
public:
    explicit Formula(Function function) : function_{function} {}
    auto operator[](std::size_t i) const { return function_(i); }

private:
    Function function_;
};

// An expression refers to its operands, so it has to be used in the statement that makes it.

template <class A, class B>
auto operator+(const Expression<A>& a, const Expression<B>& b) {
    return Formula{[&x = a.self(), &y = b.self()](std::size_t i) { return x[i] + y[i]; }};
}

template <class A>
auto operator*(double factor, const Expression<A>& a) {
    return Formula{[factor, &x = a.self()](std::size_t i) { return factor * x[i]; }};
}

template <class A>
auto curvature(const Expression<A>& a) {
    return Formula{[&x = a.self()](std::size_t i) { return x[i - 1] - 2 * x[i] + x[i + 1]; }};
}

} // namespace fields
