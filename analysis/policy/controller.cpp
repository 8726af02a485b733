#include "analysis/policy/controller.hpp"

#include "analysis/statistics/median.hpp"
#include "utils/base/actuator_values.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <cmath>

namespace stepprof::policy {
namespace {

double median_input(const std::deque<fuzzy::Inputs>& window, const std::string& name) {
    std::vector<double> values;
    values.reserve(window.size());
    for (const fuzzy::Inputs& inputs : window) {
        values.push_back(inputs.at(name));
    }
    return analysis::median(std::move(values));
}

/// To six digits, so that the record of a change can be read, and typed again.
double tidied(double number) {
    const double scale = std::pow(10, 5 - std::floor(std::log10(std::abs(number))));
    return std::isfinite(scale) && scale >= 1 ? std::round(number * scale) / scale : number;
}

/// The value that an actuator has had.
Sensor sensor_of(const Binding& binding) {
    return {.kind = Sensor::Kind::Value,
            .name = std::string{kActuatorPrefix} + binding.actuator,
            .ranks = binding.ranks,
            .over = Sensor::Over::Max};
}

} // namespace

std::optional<double> Controller::read(const Readings& readings, const std::string& what,
                                       const Sensor& sensor) {
    const auto number = readings.of(sensor);
    if (number) {
        missing_[what].clear();
    } else if (!missing_.contains(what)) {
        missing_[what] = readings.why_not(sensor);
    }
    return number;
}

std::optional<Turn> Controller::add(const analysis::Period& period) {
    const model::Process* label = period.label();
    if (label != nullptr) {
        phases_.insert(label->phase);
    }
    if (label == nullptr || label->phase != policy_.phase.value_or(label->phase) ||
        period.index <= ignored_until_ || period.first_index() < period.index ||
        !period.missing_ranks.empty()) {
        return std::nullopt;
    }
    const Readings readings{period};
    fuzzy::Inputs inputs;
    for (const auto& [name, sensor] : policy_.inputs) {
        if (const auto number = read(readings, "input " + name, sensor)) {
            inputs[name] = *number;
        }
    }
    if (inputs.size() < policy_.inputs.size()) {
        return std::nullopt;
    }
    window_.push_back(inputs);
    if (std::ssize(window_) < policy_.window) {
        return std::nullopt;
    }
    for (auto& [name, number] : inputs) {
        number = median_input(window_, name);
    }
    window_.pop_front();
    Turn turn{period.index, label->phase, label->step, inputs,
              evaluate(policy_.rules, inputs, policy_.defuzzifier).outputs};
    add_changes(readings, turn);
    return turn;
}

void Controller::add_changes(const Readings& readings, Turn& turn) {
    for (const auto& [name, binding] : policy_.outputs) {
        const auto before = read(readings, "output " + name, sensor_of(binding));
        const auto& output = turn.outputs.at(name);
        if (!before || !output) {
            continue;
        }
        double value = tidied(*output + (binding.adds ? *before : 0));
        if (const auto known = bounds_.find(binding.actuator); known != bounds_.end()) {
            value = std::max(known->second.least, std::min(value, known->second.greatest));
        }
        if (value != *before && std::abs(value - *before) >= binding.deadband) {
            turn.changes.push_back({{binding.actuator, value}, *before, binding.ranks});
        }
    }
}

void Controller::start_after(std::int64_t interval) {
    ignored_until_ = std::max(ignored_until_, interval);
    window_.clear();
}

bool Controller::lacks_bounds(const analysis::Period& period) const {
    return std::any_of(policy_.outputs.begin(), policy_.outputs.end(), [&](const auto& output) {
        return !bounds_.contains(output.second.actuator) &&
               Readings{period}.of(sensor_of(output.second));
    });
}

std::vector<std::string> Controller::never_found() const {
    std::vector<std::string> sentences;
    if (policy_.phase && !phases_.contains(*policy_.phase)) {
        sentences.push_back("there is no phase " + quote(*policy_.phase) + "; " +
                            nearest_name(*policy_.phase, phases_, "phases"));
    }
    for (const auto& [what, why] : missing_) {
        if (!why.empty()) {
            sentences.push_back(std::string{what}.append(": ").append(why));
        }
    }
    return sentences;
}

} // namespace stepprof::policy
