#include "analysis/diagnosis/environment.hpp"

#include <array>

namespace stepprof::diagnosis {

std::string_view word_for(Experiment::Kind kind) {
    constexpr auto words =
        std::to_array<std::string_view>({"profile", "window", "speedup", "trace", "perturbation"});
    return words.at(static_cast<std::size_t>(kind));
}

std::string Environment::way_to(Experiment::Kind kind) const {
    switch (kind) {
    case Experiment::Kind::Speedup:
        return "Give diagnose runs with different numbers of workers, or a command with {p}.";
    case Experiment::Kind::Trace:
        return "Record with --trace.";
    default:
        return "Let diagnose launch the program, as in: stepprof diagnose -- COMMAND";
    }
}

} // namespace stepprof::diagnosis
