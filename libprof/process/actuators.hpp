#pragma once

#include "libprof/core/recorder.hpp"
#include "libprof/process/dumper.hpp"

#include <array>

namespace stepprof::runtime {

/// The parameters that the application lets be changed from outside. arena::ActuatorCell explains
/// how they change. Thread-safe, and reading one takes no lock.
class Actuators {
public:
    struct Declared {
        double initial;
        double least;
        double greatest;
    };

    Actuators(arena::Heap& heap, Names& names, Warnings& warnings) noexcept
        : heap_{heap}, names_{names}, warnings_{warnings} {}

    /// Registers the actuator if it is new, or gives a warning that says why not.
    void declare(std::string_view name, const Declared& declared);

    [[nodiscard]] std::optional<double> value_of(std::string_view name) const noexcept {
        const Actuator* known = find(name);
        return known != nullptr ? std::optional{known->value.load()} : std::nullopt;
    }

    /// Before a dump: makes each a user value of the interval.
    void record(Recorder& recorder) const noexcept;

    /// After a dump: makes the changes that are due, and waits for those that are undecided. The
    /// wait is a region of `recorder`, if there is one, so that it is not taken for the program's.
    void update(Dumper& dumper, Recorder* recorder);

    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }

    /// In a forked child, whose own stay as they are.
    void inherit(const Actuators& parent) noexcept;

private:
    struct Actuator {
        NameId name = NameId::None;
        NameId sensor = NameId::None;
        double least = 0;
        double greatest = 0;
        std::atomic<double> value{0};
        arena::ActuatorCell* cell = nullptr;
    };

    [[nodiscard]] std::span<const Actuator> registered() const noexcept {
        return std::span{all_}.first(count_.load());
    }
    [[nodiscard]] const Actuator* find(std::string_view name) const noexcept;
    bool hold(Dumper& dumper, Recorder* recorder, const std::function<bool()>& is_decided);
    bool add(std::string_view name, const Declared& declared);

    arena::Heap& heap_;
    Names& names_;
    Warnings& warnings_;
    std::mutex adding_;
    std::mutex updating_;
    std::array<Actuator, kMaxActuators> all_;
    std::atomic<std::size_t> count_{0};
    arena::Offset first_cell_ = 0;
};

} // namespace stepprof::runtime
