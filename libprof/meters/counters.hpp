#pragma once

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

inline CounterReader reader_of(const std::unique_ptr<CounterSet>& set) {
    return set ? set->reader() : CounterReader{};
}

} // namespace stepprof::runtime
