#pragma once

// A rule base, with a sensor for each input and an actuator for some outputs. docs/control.md
// describes its file.

#include "analysis/fuzzy/inference.hpp"
#include "analysis/policy/sensor.hpp"

namespace stepprof::policy {

struct Binding {
    std::string actuator;
    bool adds = false;             ///< The output is a change, and not the new value.
    double deadband = 0;           ///< No smaller change is made.
    std::vector<Range> ranks = {}; ///< Empty for all.
};

struct Policy {
    fuzzy::RuleBase rules;
    fuzzy::Defuzzifier defuzzifier = fuzzy::Defuzzifier::Centroid;
    std::optional<std::string> phase = {};
    std::int64_t window = 1; ///< The intervals whose median makes an input.
    std::map<std::string, Sensor> inputs = {};
    std::map<std::string, Binding> outputs = {};
};

/// Throws an Error that gives the file and the line of a mistake.
Policy read_policy(const std::filesystem::path& path);

} // namespace stepprof::policy
