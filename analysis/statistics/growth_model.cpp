#include "analysis/statistics/growth_model.hpp"

#include "analysis/statistics/median.hpp"

#include <limits>

namespace stepprof::analysis {
namespace {

using Term = GrowthModel::Term;

std::vector<Term> search_space() {
    // Each power, with the most logarithms that it is tried with.
    const std::vector<Term> powers{{0, 1, 2}, {1, 4, 2}, {1, 3, 2}, {1, 2, 2},  {2, 3, 2},
                                   {3, 4, 2}, {4, 5, 0}, {1, 1, 2}, {5, 4, 1},  {4, 3, 1},
                                   {3, 2, 2}, {5, 3, 0}, {7, 4, 0}, {2, 1, 2},  {9, 4, 0},
                                   {7, 3, 0}, {5, 2, 2}, {8, 3, 0}, {11, 4, 0}, {3, 1, 1}};
    std::vector<Term> terms;
    for (const Term& power : powers) {
        for (int logs = power.numerator == 0 ? 1 : 0; logs <= power.logs; ++logs) {
            terms.push_back({power.numerator, power.denominator, logs});
        }
    }
    return terms;
}

/// By least squares, without the point at `left_out`. The term that is always 1 gives a constant.
GrowthModel fit_term(std::span<const Measurement> points, Term term, std::size_t left_out) {
    std::vector<double> xs;
    std::vector<double> ys;
    for (std::size_t i = 0; i < points.size(); ++i) {
        if (i != left_out) {
            xs.push_back(term.at(points[i].x));
            ys.push_back(points[i].y);
        }
    }
    const double x_mean = mean(xs);
    const double y_mean = mean(ys);
    double products = 0;
    double squares = 0;
    for (std::size_t i = 0; i < xs.size(); ++i) {
        products += (xs[i] - x_mean) * (ys[i] - y_mean);
        squares += (xs[i] - x_mean) * (xs[i] - x_mean);
    }
    const double factor = squares > 0 ? products / squares : 0;
    return {y_mean - factor * x_mean, factor, term};
}

/// The sum of the symmetric relative errors with which each point is predicted from the others.
double left_out_error(std::span<const Measurement> points, Term term) {
    double error = 0;
    for (std::size_t i = 0; i < points.size(); ++i) {
        const double predicted = fit_term(points, term, i).at(points[i].x);
        const double size = std::abs(predicted) + std::abs(points[i].y);
        error += size > 0 ? std::abs(predicted - points[i].y) / size : 0;
    }
    return error;
}

/// Among so many laws, one often fits flat and noisy points better than a constant does.
bool outgrows_noise(const GrowthModel& model, std::span<const Measurement> points) {
    constexpr double times_the_misfit = 8;
    constexpr double times_the_noise = 2;
    constexpr double least_growth = 0.05;
    double lowest = std::numeric_limits<double>::max();
    double highest = std::numeric_limits<double>::lowest();
    double misfit = 0;
    double noise = 0;
    for (const auto& [x, y, deviation] : points) {
        lowest = std::min(lowest, model.at(x));
        highest = std::max(highest, model.at(x));
        misfit += std::pow(model.at(x) - y, 2) / static_cast<double>(points.size() - 2);
        noise += deviation * deviation / static_cast<double>(points.size());
    }
    const double growth = highest - lowest;
    // The more it grows, the less likely that is noise, even if the law fits poorly.
    const double needed =
        growth > highest / 2 ? 0 : times_the_misfit / (growth > highest / 4 ? 2 : 1);
    return model.factor > 0 && growth > least_growth * highest &&
           growth > times_the_noise * std::sqrt(noise) && growth > needed * std::sqrt(misfit);
}

} // namespace

double Term::at(double x) const {
    return std::pow(x, static_cast<double>(numerator) / denominator) * std::pow(std::log2(x), logs);
}

GrowthModel fit_growth(std::span<const Measurement> points) {
    static const std::vector<Term> terms = search_space();
    Term best;
    double least_error = left_out_error(points, best);
    for (const Term& term : terms) {
        if (const double error = left_out_error(points, term); error < least_error) {
            least_error = error;
            best = term;
        }
    }
    const GrowthModel model = fit_term(points, best, points.size());
    return outgrows_noise(model, points) ? model : fit_term(points, {}, points.size());
}

double standard_deviation(std::span<const double> values) {
    const double middle = mean(values);
    double squares = 0;
    for (const double value : values) {
        squares += (value - middle) * (value - middle);
    }
    return values.size() > 1 ? std::sqrt(squares / static_cast<double>(values.size() - 1)) : 0;
}

} // namespace stepprof::analysis
