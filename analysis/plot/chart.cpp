#include "analysis/plot/chart.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::plot {

Axis Axis::linear(double low, double high, std::function<std::string(double)> label) {
    constexpr double most_gaps = 6;
    const double least_gap = (high > low ? high - low : 1) / most_gaps;
    const double decade = std::pow(10, std::floor(std::log10(least_gap)));
    const double digit = least_gap / decade;
    const double gap = decade * (digit <= 1 ? 1 : (digit <= 2 ? 2 : (digit <= 5 ? 5 : 10)));
    const double first = std::floor(low / gap);
    const auto gaps = std::max(1LL, std::llround(std::ceil(high / gap) - first));

    Axis axis{first * gap, (first + static_cast<double>(gaps)) * gap, {}, std::move(label)};
    for (long long tick = 0; tick <= gaps; ++tick) {
        axis.ticks.push_back((first + static_cast<double>(tick)) * gap);
    }
    return axis;
}

double Axis::fraction(double value) const {
    value = std::clamp(value, low, high);
    return logarithmic ? std::log(value / low) / std::log(high / low)
                       : (value - low) / (high - low);
}

Chart::Chart(Svg& svg, Point top_left, Point bottom_right, Axis x, Axis y)
    : top_left_{top_left}, bottom_right_{bottom_right}, x_{std::move(x)}, y_{std::move(y)} {
    constexpr double label_gap = 8;
    constexpr double label_width = 32;
    double latest = -label_width;
    for (const double tick : x_.ticks) {
        const Point foot = at(tick, y_.low);
        svg.line(foot, at(tick, y_.high), {kFaint});
        if (foot.x - latest >= label_width) {
            latest = foot.x;
            svg.text({foot.x, foot.y + 1.5 * label_gap}, x_.label(tick),
                     {Font::Anchor::Middle, kGrey});
        }
    }
    for (const double tick : y_.ticks) {
        const Point start = at(x_.low, tick);
        svg.line(start, at(x_.high, tick), {kFaint});
        svg.text({start.x - label_gap, start.y}, y_.label(tick), {Font::Anchor::End, kGrey});
    }
}

Point Chart::at(double x, double y) const {
    return {std::lerp(top_left_.x, bottom_right_.x, x_.fraction(x)),
            std::lerp(bottom_right_.y, top_left_.y, y_.fraction(y))};
}

} // namespace stepprof::plot
