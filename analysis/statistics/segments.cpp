// Least squares, at a range of penalties, proposes ways to cut the series. The likelihood of each
// under first-order autoregressive noise, less a charge for each parameter, chooses among them.

#include "analysis/statistics/segments.hpp"

#include "analysis/statistics/median.hpp"

#include <limits>

namespace stepprof::analysis {
namespace {

using Segments = std::vector<Segment>;

/// The least-squares fit of any span, in constant time.
class SpanFits {
public:
    explicit SpanFits(std::span<const double> series) : offset_{mean(series)}, sums_(1) {
        for (std::size_t i = 0; i < series.size(); ++i) {
            const double y = series[i] - offset_;
            const Sums& last = sums_.back();
            sums_.push_back({last.y + y, last.xy + static_cast<double>(i) * y, last.yy + y * y});
        }
    }

    struct Fit {
        Segment line;             ///< With its best slope.
        double level_squares = 0; ///< That are left without the slope.
        double line_squares = 0;
    };

    [[nodiscard]] Fit of(std::size_t begin, std::size_t end) const {
        const auto count = static_cast<double>(end - begin);
        const double y = sums_[end].y - sums_[begin].y;
        const double xy =
            sums_[end].xy - sums_[begin].xy - y * static_cast<double>(begin + end - 1) / 2;
        const double slope = xy / (count * (count * count - 1) / 12);
        const double squares = sums_[end].yy - sums_[begin].yy - y * y / count;
        return {{begin, end, offset_ + y / count, slope}, squares, squares - slope * xy};
    }

    [[nodiscard]] Segment piece(std::size_t begin, std::size_t end, bool sloped) const {
        Segment result = of(begin, end).line;
        result.slope = sloped ? result.slope : 0;
        return result;
    }

    [[nodiscard]] double squares(std::size_t begin, std::size_t end, bool sloped) const {
        const Fit fit = of(begin, end);
        return sloped ? fit.line_squares : fit.level_squares;
    }

private:
    struct Sums {
        double y = 0;
        double xy = 0;
        double yy = 0;
    };

    double offset_;
    std::vector<Sums> sums_;
};

class Segmenter {
public:
    explicit Segmenter(std::span<const double> series)
        : series_{series}, fits_{series}, stride_{(series.size() + kMostCuts - 1) / kMostCuts} {
        // A series with no noise would otherwise be cut to chase its rounding errors.
        constexpr double least_noise = 1e-3;
        for (const double value : series) {
            least_variance_ +=
                std::pow(least_noise * value, 2) / static_cast<double>(series.size());
        }
    }

    [[nodiscard]] Segments best() const {
        constexpr int penalties = 14;
        const std::size_t size = series_.size();
        Segments chosen{fits_.piece(0, size, false)};
        double least = criterion(chosen);
        double penalty = fits_.squares(0, size, false);
        for (int i = 0; i < penalties && penalty > least_variance_; ++i) {
            Segments candidate = cut(penalty);
            penalty /= 2;
            if (const double score = criterion(candidate); score < least) {
                least = score;
                chosen = std::move(candidate);
            }
        }
        while (simplify(chosen)) {
        }
        return chosen;
    }

private:
    /// A longer series is cut at every so many steps, and the cuts are then moved.
    static constexpr std::size_t kMostCuts = 400;
    static constexpr std::size_t kShortestSlope = 8;

    /// The pieces with the least squares, plus `penalty` for each cut and each slope.
    [[nodiscard]] Segments cut(double penalty) const {
        struct Best {
            double cost = std::numeric_limits<double>::infinity();
            std::size_t previous = 0;
            bool sloped = false;
        };
        const std::size_t places = (series_.size() + stride_ - 1) / stride_;
        const auto position = [this](std::size_t place) {
            return std::min(place * stride_, series_.size());
        };
        std::vector<Best> best(places + 1);
        best[0].cost = 0;
        for (std::size_t end = 1; end <= places; ++end) {
            for (std::size_t begin = 0; position(begin) + kShortestSegment <= position(end);
                 ++begin) {
                const SpanFits::Fit fit = fits_.of(position(begin), position(end));
                const bool sloped = position(end) - position(begin) >= kShortestSlope &&
                                    fit.line_squares + penalty < fit.level_squares;
                const double cost = best[begin].cost + penalty +
                                    (sloped ? fit.line_squares + penalty : fit.level_squares);
                if (cost < best[end].cost) {
                    best[end] = {cost, begin, sloped};
                }
            }
        }
        Segments pieces;
        for (std::size_t end = places; end > 0; end = best[end].previous) {
            pieces.push_back(
                fits_.piece(position(best[end].previous), position(end), best[end].sloped));
        }
        std::reverse(pieces.begin(), pieces.end());
        for (std::size_t i = 1; i < pieces.size() && stride_ > 1; ++i) {
            move_cut(pieces[i - 1], pieces[i]);
        }
        return pieces;
    }

    void move_cut(Segment& left, Segment& right) const {
        const auto squares = [&](std::size_t cut) {
            return fits_.squares(left.begin, cut, left.slope != 0) +
                   fits_.squares(cut, right.end, right.slope != 0);
        };
        std::size_t best = left.end;
        const std::size_t last = std::min(left.end + stride_, right.end - kShortestSegment);
        for (std::size_t cut =
                 std::max(left.end - std::min(left.end, stride_), left.begin + kShortestSegment);
             cut <= last; ++cut) {
            best = squares(cut) < squares(best) ? cut : best;
        }
        left = fits_.piece(left.begin, best, left.slope != 0);
        right = fits_.piece(best, right.end, right.slope != 0);
    }

    /// Lower is better. The pieces follow each other, and need not be the whole series.
    [[nodiscard]] double criterion(std::span<const Segment> pieces) const {
        constexpr double for_a_cut = 24;
        constexpr double for_a_slope = 16;
        double squares = 0;
        double products = 0;
        double previous = 0;
        double charge = 0;
        for (const Segment& piece : pieces) {
            charge += for_a_cut + (piece.slope != 0 ? for_a_slope : 0);
            for (std::size_t i = piece.begin; i < piece.end; ++i) {
                const double residual = series_[i] - piece.at(i);
                squares += residual * residual;
                products += residual * previous;
                previous = residual;
            }
        }
        const auto count = static_cast<double>(pieces.back().end - pieces.front().begin);
        const double carried = squares > 0 ? std::max(0.0, products / squares) : 0;
        const double variance = squares * (1 - carried * carried) / count + least_variance_;
        return count * std::log(variance) + charge;
    }

    /// The noise may be larger in one part than in the whole, so each cut and slope also has to
    /// hold against that of its own pieces. Removes the one that fails worst.
    bool simplify(Segments& pieces) const {
        double best_gain = 0;
        std::span<Segment> replaced;
        Segment replacement;
        for (std::size_t i = 0; i < pieces.size(); ++i) {
            for (std::size_t count = 1; count <= 2 && i + count <= pieces.size(); ++count) {
                const auto old = std::span{pieces}.subspan(i, count);
                const double old_score = criterion(old);
                for (const bool sloped : {false, true}) {
                    const Segment joined = fits_.piece(old.front().begin, old.back().end, sloped);
                    const double gain = old_score - criterion({&joined, 1});
                    if (gain > best_gain && (count == 2 || !sloped)) {
                        best_gain = gain;
                        replaced = old;
                        replacement = joined;
                    }
                }
            }
        }
        if (!replaced.empty()) {
            const auto first = pieces.begin() + (replaced.data() - pieces.data());
            *first = replacement;
            pieces.erase(first + 1, first + std::ssize(replaced));
        }
        return !replaced.empty();
    }

    std::span<const double> series_;
    SpanFits fits_;
    std::size_t stride_;
    double least_variance_ = std::numeric_limits<double>::min();
};

} // namespace

std::vector<Segment> segment(std::span<const double> series) {
    return Segmenter{series}.best();
}

} // namespace stepprof::analysis
