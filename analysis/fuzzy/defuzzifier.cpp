#include "analysis/fuzzy/defuzzifier.hpp"

#include "analysis/fuzzy/names.hpp"
#include "utils/base/error.hpp"

#include <algorithm>
#include <array>

namespace stepprof::fuzzy {
namespace {

constexpr std::array<std::string_view, 3> kDefuzzifierNames{"centroid", "height", "mean-of-maxima"};

/// Levels that differ by less than this share differ only by rounding.
constexpr double kTie = 1e-9;

struct Span {
    double from = 0;
    double to = 0;

    [[nodiscard]] double middle() const { return (from + to) / 2; }
    bool operator<(const Span& other) const { return from < other.from; }
};

/// Where a set's membership is at least `level`, within the range. At 0 it spans the set's feet.
Span cut_at(const Set& set, double level, const Variable& variable) {
    return {std::clamp(set.top_low - set.left * (1 - level), variable.low, variable.high),
            std::clamp(set.top_high + set.right * (1 - level), variable.low, variable.high)};
}

/// What lies within the range of a set that a rule has concluded.
struct Clipped {
    const Set* set = nullptr;
    double level = 0;  ///< The rule's strength.
    double height = 0; ///< Less than that if the range ends on the set's slope.
    Span feet;
    Span plateau;

    /// Between the feet. At a vertical edge it is the value from the inside.
    [[nodiscard]] double at(double value) const {
        const bool is_level = value >= plateau.from && value <= plateau.to;
        return is_level ? height : std::min(height, set->membership(value));
    }
};

Clipped clip(const Set& set, double level, const Variable& variable) {
    const Span top = cut_at(set, 1, variable);
    const double reach = set.membership(top.from);
    return {&set, level, std::min(level, reach), cut_at(set, 0, variable),
            level < reach ? cut_at(set, level, variable) : top};
}

struct WeightedMean {
    double weight = 0;
    double moment = 0;

    void add(double value, double its_weight) {
        weight += its_weight;
        moment += value * its_weight;
    }

    [[nodiscard]] double mean() const { return moment / weight; }
};

/// A straight line over a span, by the share of the span that is passed.
struct Line {
    double start = 0;
    double rise = 0;

    [[nodiscard]] double at(double share) const { return start + rise * share; }
};

/// Adds the area under the highest of the lines. A line can be overtaken only by a steeper one.
void add_envelope(WeightedMean& area, Span span, const std::vector<Line>& lines) {
    Line top = *std::max_element(lines.begin(), lines.end(),
                                 [](Line a, Line b) { return a.start < b.start; });
    const double width = span.to - span.from;
    for (double begin = 0; begin < 1;) {
        double end = 1;
        Line next = top;
        for (const Line& line : lines) {
            if (line.rise <= top.rise) {
                continue;
            }
            const double crossing = (top.start - line.start) / (line.rise - top.rise);
            if (crossing < end) {
                end = crossing;
                next = line;
            }
        }
        end = std::max(begin, end);
        // The piece is two triangles, each with its centroid a third of the way from its upright.
        const double length = (end - begin) * width;
        const double from = span.from + begin * width;
        area.add(from + length / 3, top.at(begin) * length / 2);
        area.add(from + 2 * length / 3, top.at(end) * length / 2);
        begin = end;
        top = next;
    }
}

double mean_of_peaks(const std::vector<Clipped>& shapes, const Variable& variable) {
    WeightedMean peaks;
    for (const Clipped& shape : shapes) {
        peaks.add(cut_at(*shape.set, 1, variable).middle(), shape.level);
    }
    return peaks.mean();
}

/// Between two neighbouring corners every shape is a straight line, so nothing is sampled.
double centroid_of(const std::vector<Clipped>& shapes, const Variable& variable) {
    std::vector<double> corners;
    for (const Clipped& shape : shapes) {
        corners.insert(corners.end(),
                       {shape.feet.from, shape.plateau.from, shape.plateau.to, shape.feet.to});
    }
    std::sort(corners.begin(), corners.end());
    corners.erase(std::unique(corners.begin(), corners.end()), corners.end());

    WeightedMean area;
    std::vector<Line> lines;
    for (std::size_t i = 1; i < corners.size(); ++i) {
        const Span span{corners[i - 1], corners[i]};
        lines.clear();
        for (const Clipped& shape : shapes) {
            if (span.from >= shape.feet.from && span.to <= shape.feet.to) {
                const double start = shape.at(span.from);
                lines.push_back({start, shape.at(span.to) - start});
            }
        }
        if (!lines.empty()) {
            add_envelope(area, span, lines);
        }
    }
    // Sets that are single points have no area.
    return area.weight > 0 ? area.mean() : mean_of_peaks(shapes, variable);
}

double mean_of_maxima(const std::vector<Clipped>& shapes) {
    double highest = 0;
    for (const Clipped& shape : shapes) {
        highest = std::max(highest, shape.height);
    }
    std::vector<Span> plateaus;
    for (const Clipped& shape : shapes) {
        if (shape.height >= highest * (1 - kTie)) {
            plateaus.push_back(shape.plateau);
        }
    }
    std::sort(plateaus.begin(), plateaus.end());

    std::vector<Span> merged;
    for (const Span& plateau : plateaus) {
        if (!merged.empty() && plateau.from <= merged.back().to) {
            merged.back().to = std::max(merged.back().to, plateau.to);
        } else {
            merged.push_back(plateau);
        }
    }
    WeightedMean by_length;
    WeightedMean by_count;
    for (const Span& span : merged) {
        by_length.add(span.middle(), span.to - span.from);
        by_count.add(span.middle(), 1);
    }
    return (by_length.weight > 0 ? by_length : by_count).mean();
}

} // namespace

Defuzzifier defuzzifier_named(std::string_view name) {
    const std::vector<std::string> names{kDefuzzifierNames.begin(), kDefuzzifierNames.end()};
    const auto found = std::find(names.begin(), names.end(), lower_case(trimmed(name)));
    if (found == names.end()) {
        throw Error{quote(name) + " is not a defuzzifier" + way_out(name, names)};
    }
    return static_cast<Defuzzifier>(found - names.begin());
}

std::string_view name_of(Defuzzifier defuzzifier) {
    return kDefuzzifierNames.at(static_cast<std::size_t>(defuzzifier));
}

std::optional<double> defuzzify(const Variable& variable, std::span<const double> levels,
                                Defuzzifier defuzzifier) {
    std::vector<Clipped> shapes;
    for (std::size_t i = 0; i < levels.size(); ++i) {
        if (levels[i] > 0) {
            shapes.push_back(clip(variable.sets[i], levels[i], variable));
        }
    }
    if (shapes.empty()) {
        return std::nullopt;
    }
    const double value = defuzzifier == Defuzzifier::Centroid ? centroid_of(shapes, variable)
                         : defuzzifier == Defuzzifier::Height ? mean_of_peaks(shapes, variable)
                                                              : mean_of_maxima(shapes);
    return std::clamp(value, variable.low, variable.high);
}

} // namespace stepprof::fuzzy
