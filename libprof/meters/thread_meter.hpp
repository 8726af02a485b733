#pragma once

#include "dump/arena/clock.hpp"
#include "libprof/core/meter.hpp"
#include "libprof/meters/counter_module.hpp"

#include <functional>

namespace stepprof::runtime {

/// The counters that a process was asked for. Thread-safe.
class Counters {
public:
    /// Is told each time that a counter cannot be measured.
    using Complain = std::function<void(const std::string& name, const std::string& reason)>;

    /// Loads the module, unless there are no names or there is a `veto`.
    Counters(std::vector<std::string> names, const char* veto, Complain complain);

    [[nodiscard]] const std::vector<std::string>& names() const noexcept { return names_; }

    /// Starts the counters for the calling thread. Null if none works.
    [[nodiscard]] std::unique_ptr<CounterSet> open() const;

private:
    std::vector<std::string> names_;
    Complain complain_;
    OpenCounters open_ = nullptr;
};

/// The real clock and counters.
class ThreadMeter final : public Meter {
public:
    explicit ThreadMeter(const arena::Clock& clock) noexcept : clock_{clock} {}

    void use(std::unique_ptr<CounterSet> counters) noexcept { counters_ = std::move(counters); }

    Nanoseconds now() noexcept override { return clock_.now(); }
    std::uint32_t read_counters(std::span<std::int64_t> totals) noexcept override {
        return counters_ ? counters_->read(totals) : 0;
    }

private:
    arena::Clock clock_;
    std::unique_ptr<CounterSet> counters_;
};

} // namespace stepprof::runtime
