#pragma once

#include "analysis/plot/svg.hpp"

#include <functional>
#include <vector>

namespace stepprof::plot {

struct Axis {
    double low = 0;
    double high = 1;
    std::vector<double> ticks;
    std::function<std::string(double)> label;
    bool logarithmic = false;

    /// With a few round ticks, and widened to the outer ones.
    static Axis linear(double low, double high, std::function<std::string(double)> label);

    /// From 0 to 1. What is beyond an end lies on it.
    [[nodiscard]] double fraction(double value) const;
};

/// A rectangle with a grid, and the labels of its axes to its left and below it.
class Chart {
public:
    Chart(Svg& svg, Point top_left, Point bottom_right, Axis x, Axis y);

    /// Where a value lies in the drawing.
    [[nodiscard]] Point at(double x, double y) const;

    [[nodiscard]] bool has_room_for(double y) const { return y >= y_.low && y <= y_.high; }

private:
    Point top_left_;
    Point bottom_right_;
    Axis x_;
    Axis y_;
};

} // namespace stepprof::plot
