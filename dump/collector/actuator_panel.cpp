#include "dump/collector/actuator_panel.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stepprof::collector {
namespace {

using arena::ActuatorCell;

std::string no_such_actuator(const std::string& name, const std::vector<model::Actuator>& known) {
    if (name == arena::kStopActuator) {
        return "it has not called stepprof_stop_requested() so far; if it never does, only a "
               "signal can end it";
    }
    std::set<std::string> names;
    for (const model::Actuator& actuator : known) {
        names.insert(actuator.name);
    }
    return "it has no actuator " + quote(name) +
           (names.empty() ? "" : "; " + nearest_name(name, names, "actuators"));
}

} // namespace

ActuatorPanel::Cells ActuatorPanel::cells() const {
    arena::Offset offset = view_.header().first_actuator.load();
    description_.read_journal(view_);
    Cells found;
    while (offset != 0) {
        auto& cell = view_.at<ActuatorCell>(offset);
        const std::string& name = description_.name(cell.name.get()).text;
        if (!found.emplace(name, &cell).second || !std::isfinite(cell.value.get()) ||
            !std::isfinite(cell.least.get()) || !std::isfinite(cell.greatest.get())) {
            throw arena::Corrupt{"an actuator is impossible"};
        }
        offset = cell.next.get();
    }
    return found;
}

std::vector<model::Actuator> ActuatorPanel::list() const {
    std::vector<model::Actuator> actuators;
    for (const auto& [name, cell] : cells()) {
        if (name != arena::kStopActuator) {
            actuators.push_back({name, cell->value.get(), cell->least.get(), cell->greatest.get()});
        }
    }
    return actuators;
}

void ActuatorPanel::propose(const model::Request& request, model::Answer& answer) {
    const Cells known = cells();
    const std::vector<model::Setting> settings =
        request.verb == model::Verb::Stop
            ? std::vector<model::Setting>{{std::string{arena::kStopActuator}, 1}}
            : request.settings;
    for (const auto& [name, value] : settings) {
        const auto found = known.find(name);
        if (found == known.end()) {
            answer.refusal = no_such_actuator(name, list());
        } else if (const ActuatorCell& cell = *found->second;
                   value < cell.least.get() || value > cell.greatest.get()) {
            answer.refusal = fmt::format("{} goes from {} to {}", quote(name), cell.least.get(),
                                         cell.greatest.get());
        } else if (cell.due != ActuatorCell::kNothing && cell.request.get() != request.number) {
            answer.refusal =
                request.verb == model::Verb::Stop
                    ? "it has been asked to stop already, and hears of it at a dump"
                    : "an earlier change of " + quote(name) + " is waiting for its dump";
        }
    }
    if (!answer.refusal.empty()) {
        answer.is_bystander =
            std::none_of(settings.begin(), settings.end(), [&known](const auto& setting) {
                return known.contains(setting.actuator);
            });
        return;
    }
    for (const auto& [name, value] : settings) {
        ActuatorCell& cell = *known.at(name);
        cell.request = request.number;
        cell.proposed = value;
        cell.check = ActuatorCell::check_of(value);
        cell.due = ActuatorCell::kUndecided;
    }
    // A dump that is not among these sees the proposal, since it is counted before it looks.
    const std::int64_t ended = view_.header().intervals_ended.load();
    if (!is_figure(ended)) {
        throw arena::Corrupt{"the number of dumps is impossible"};
    }
    answer.interval = std::max(answer.interval, ended);
}

void ActuatorPanel::decide(const model::Decision& decision) {
    for (const auto& [name, cell] : cells()) {
        // The process may have given up meanwhile.
        if (std::int64_t undecided = ActuatorCell::kUndecided;
            cell->request.get() == decision.number) {
            cell->due.compare_exchange_strong(
                undecided, decision.interval ? *decision.interval + 1 : ActuatorCell::kNothing);
        }
    }
}

bool ActuatorPanel::is_undecided() const {
    const Cells known = cells();
    return std::any_of(known.begin(), known.end(), [](const auto& entry) {
        return entry.second->due == ActuatorCell::kUndecided;
    });
}

} // namespace stepprof::collector
