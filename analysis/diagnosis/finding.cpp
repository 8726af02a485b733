#include "analysis/diagnosis/finding.hpp"

#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

namespace stepprof::diagnosis {

std::optional<bool> Sensitivity::is_critical() const {
    constexpr double halfway = 0.5;
    return std::abs(estimate - halfway) > 2 * error ? std::optional{estimate > halfway}
                                                    : std::nullopt;
}

std::optional<double> Finding::share() const {
    return recoverable ? std::optional{ratio(*recoverable, elapsed)} : std::nullopt;
}

std::string Finding::summary() const {
    if (!recoverable) {
        return statement;
    }
    const std::string also =
        similar.empty() ? ""
                        : ", here and in " + counted(std::ssize(similar), "similar region") + ",";
    return fmt::format("{} {}{} would save about {:.0f}%.", statement, remedy, also,
                       100 * ratio(*recoverable, elapsed));
}

std::string Gap::text() const {
    return (faults.empty() ? "" : printable(joined(faults, ", ")) + ": ") + reason +
           (remedy.empty() ? "" : " " + remedy);
}

std::string_view word_for(Check::Verdict verdict) {
    constexpr auto words =
        std::to_array<std::string_view>({"confirmed", "rejected", "remains", "untested"});
    return words.at(static_cast<std::size_t>(verdict));
}

} // namespace stepprof::diagnosis
