#pragma once

// PAPI is in a module of its own, loaded only when counters are asked for. Without them a program
// pays nothing for PAPI's start-up, and its own PAPI, of whatever version, is left alone.

#include "libprof/core/meter.hpp"

#include <memory>
#include <string>
#include <vector>

namespace stepprof::runtime {

/// Counters that are running for the thread that opened them. Only that thread may use it.
class CounterSet {
public:
    CounterSet() = default;
    CounterSet(const CounterSet&) = delete;
    CounterSet& operator=(const CounterSet&) = delete;
    virtual ~CounterSet() = default;

    [[nodiscard]] virtual CounterReader reader() const noexcept = 0;
};

struct OpenedCounters {
    std::unique_ptr<CounterSet> set;   ///< Null if none of the counters works.
    std::vector<std::string> problems; ///< For each name: why it is left out, or empty.
};

/// The module's one export: starts as many of the named counters as work together.
using OpenCounters = void (*)(const std::vector<std::string>& names, OpenedCounters& result);
inline constexpr const char* kOpenCountersSymbol = "stepprof_open_counters";
inline constexpr const char* kCounterModuleFile = "stepprof-papi.so";

} // namespace stepprof::runtime
