#include "analysis/query/metric.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

namespace stepprof::analysis {
namespace {

/// The positions of a metric's names.
constexpr std::size_t kTimeFigure = 0;
constexpr std::size_t kCallsFigure = 1;
constexpr std::size_t kFirstCounter = 2;

std::string metric_name(std::string_view definition) {
    const std::size_t equals = definition.find('=');
    const std::string_view name = trimmed(definition.substr(0, equals));
    if (equals == std::string_view::npos || name.empty()) {
        throw Error{quote(definition) +
                    " is not a name and a formula, as in ipc=PAPI_TOT_INS/PAPI_TOT_CYC"};
    }
    return std::string{name};
}

Formula metric_formula(std::string_view definition, std::vector<std::string> names) {
    names.insert(names.begin(), {"time", "calls"});
    return about("the formula of " + quote(metric_name(definition)), [&] {
        return Formula{definition.substr(definition.find('=') + 1), names};
    });
}

} // namespace

Metric::Metric(std::string_view definition, const Profile& profile)
    : name_{metric_name(definition)}, measured_{profile.measured}, formula_{metric_formula(
                                                                       definition,
                                                                       profile.counters)} {}

std::optional<double> Metric::of(const Row& row, bool inclusive) const {
    return formula_.value([&](std::size_t figure) {
        constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
        if (row.basis == Row::Basis::Sampled && (inclusive || figure == kCallsFigure)) {
            return unknown;
        }
        if (figure == kTimeFigure) {
            return measured_.times ? ratio(inclusive ? row.inclusive : row.exclusive, kSecond)
                                   : unknown;
        }
        if (figure == kCallsFigure) {
            return measured_.calls ? static_cast<double>(row.calls) : unknown;
        }
        const auto& count = row.counters[figure - kFirstCounter];
        return count ? static_cast<double>(inclusive ? count->inclusive : count->exclusive)
                     : unknown;
    });
}

} // namespace stepprof::analysis
