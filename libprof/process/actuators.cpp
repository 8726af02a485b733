#include "libprof/process/actuators.hpp"

#include "utils/base/actuator_values.hpp"
#include "utils/base/text.hpp"

#include <cmath>

namespace stepprof::runtime {

using arena::ActuatorCell;

const Actuators::Actuator* Actuators::find(std::string_view name) const noexcept {
    for (const Actuator& actuator : registered()) {
        if (names_.text(actuator.name) == name.substr(0, kMaxTextSize)) {
            return &actuator;
        }
    }
    return nullptr;
}

void Actuators::declare(std::string_view name, const Declared& declared) {
    if (find(name) != nullptr) {
        return;
    }
    const auto [initial, least, greatest] = declared;
    const bool is_sound =
        std::isfinite(least) && std::isfinite(greatest) && least <= initial && initial <= greatest;
    if (!is_sound) {
        warnings_.give("the actuator " + quote(name) +
                       " cannot be set, since its value is not between two finite bounds");
    } else if (!add(name, declared)) {
        warnings_.give("actuators", "there is no room for the actuator " + quote(name) +
                                        ", so it cannot be set");
    }
}

bool Actuators::add(std::string_view name, const Declared& declared) {
    const std::scoped_lock lock{adding_};
    if (find(name) != nullptr || count_ == all_.size()) {
        return find(name) != nullptr;
    }
    Actuator& actuator = all_[count_];
    actuator.name = names_.intern(EntryKind::Value, name);
    actuator.sensor =
        name == arena::kStopActuator
            ? NameId::None
            : names_.intern(EntryKind::Value, std::string{kActuatorPrefix}.append(name));
    const arena::Offset offset =
        actuator.name != kOverflowName ? heap_.allocate(sizeof(ActuatorCell)) : 0;
    if (offset == 0) {
        return false;
    }
    auto& cell = heap_.at<ActuatorCell>(offset);
    cell.next = std::exchange(first_cell_, offset);
    cell.name = actuator.name;
    cell.least = actuator.least = declared.least;
    cell.greatest = actuator.greatest = declared.greatest;
    cell.value = actuator.value = declared.initial;
    actuator.cell = &cell;
    ++count_; // Before the collector can see it, so that no dump passes it over.
    heap_.header().first_actuator = offset;
    return true;
}

void Actuators::record(Recorder& recorder) const noexcept {
    for (const Actuator& actuator : registered()) {
        if (actuator.sensor != NameId::None) {
            recorder.add_value(actuator.sensor, actuator.value);
        }
    }
}

bool Actuators::hold(Dumper& dumper, Recorder* recorder, const std::function<bool()>& is_decided) {
    if (recorder == nullptr) {
        return dumper.await(is_decided);
    }
    const NameId region =
        names_.intern(EntryKind::Region, "(held for a change)", {.category = Category::Profiler});
    recorder->begin(region);
    const bool decided = dumper.await(is_decided);
    recorder->end(region);
    return decided;
}

void Actuators::update(Dumper& dumper, Recorder* recorder) {
    const std::scoped_lock lock{updating_};
    const std::int64_t ended = dumper.interval();
    heap_.header().intervals_ended = ended;
    for (Actuator& actuator : std::span{all_}.first(count_)) {
        ActuatorCell* cell = actuator.cell;
        if (cell == nullptr || cell->due == ActuatorCell::kNothing) {
            continue;
        }
        // A later request cannot be due at this dump, so only this one is waited for.
        const std::int64_t request = cell->request.get();
        const auto is_decided = [&] {
            return cell->due != ActuatorCell::kUndecided || cell->request.get() != request;
        };
        if (std::int64_t undecided = ActuatorCell::kUndecided;
            !is_decided() && !hold(dumper, recorder, is_decided) &&
            cell->due.compare_exchange_strong(undecided, ActuatorCell::kNothing)) {
            warnings_.give("no decision has come about a change of " +
                           quote(names_.text(actuator.name)) + ", so it is not made here");
        }
        if (const std::int64_t due = cell->due; due > 0 && due <= ended) {
            const double value = cell->proposed.get();
            if (cell->check.get() == ActuatorCell::check_of(value) && actuator.least <= value &&
                value <= actuator.greatest) {
                cell->value = actuator.value = value;
            }
            cell->due = ActuatorCell::kNothing;
        }
    }
}

void Actuators::inherit(const Actuators& parent) noexcept {
    for (const Actuator& actuator : parent.registered()) {
        Actuator& own = all_[count_++];
        own.name = actuator.name;
        own.value = actuator.value.load();
    }
}

} // namespace stepprof::runtime
