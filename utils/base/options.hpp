#pragma once

// The recording options. Each is one row of a table, which gives its flag of `stepprof run`, its
// STEPPROF_* variable, its help and its line in the manual.

#include "utils/base/delay.hpp"
#include "utils/base/filter.hpp"
#include "utils/base/limits.hpp"
#include "utils/base/reduction.hpp"
#include "utils/base/time.hpp"

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

inline constexpr double kDefaultBudget = 0.02;

struct RecordingOptions {
    bool enabled = true;
    std::string output; ///< Empty for the default name.
    Nanoseconds every = 0;
    Nanoseconds poll = kSecond; ///< 0 for never.
    std::vector<std::string> counters;
    std::map<std::string, std::string> params;
    bool cycle_counter = true;
    std::string run_id; ///< Empty for the job's own, or for a run of this process alone.
    std::string node;   ///< Empty for the host's name.
    bool mpi = true;
    std::string dump_after; ///< Empty for no region.
    int dump_stride = 1;
    std::vector<Delay> delays;
    /// The share of a thread's time that timing may take, or 0 for no limit. Without one, functions
    /// from `stepprof cc` have kDefaultBudget and other regions no limit.
    std::optional<double> budget;
    bool sample = false;
    int sample_rate = 251; ///< A prime, which is not in step with the kernel's tick.
    bool openmp = false;
    bool io = false;
    bool locks = false;
    Filter filter;
    ReductionPlan reduction;
    bool trace = false;
    bool trace_later = false;
    Filter trace_filter; ///< Its ranks, steps and window narrow the trace further.
    std::int64_t trace_limit = std::int64_t{256} << 20U; ///< In bytes, for each process.
    std::int64_t trace_buffer = std::int64_t{4} << 20U;  ///< In bytes, for each thread.

    [[nodiscard]] std::string node_name() const;
};

/// "STEPPROF_DUMP_AFTER" for "dump-after".
std::string variable_of_option(std::string_view name);

struct RecordingOption {
    std::string_view name;
    char letter; ///< The one-letter flag, or 0.
    std::string_view
        value_name; ///< Empty for a flag that takes no value, and sets its variable to 1.
    bool list;      ///< The flag may be repeated; the variable holds the values between commas.
    std::string_view help;
    void (*store)(RecordingOptions& options,
                  std::string_view text); ///< Null for a rule of the filter.

    /// Stores the value, or throws an Error and changes nothing.
    void apply(RecordingOptions& options, std::string_view text) const;

    /// Whether it is one that `stepprof cc` has too.
    [[nodiscard]] bool chooses_regions() const;

    [[nodiscard]] std::string variable() const { return variable_of_option(name); }
};

std::span<const RecordingOption> recording_options();

/// Applies the STEPPROF_* variables of `environment`, a null-terminated array as in `environ`.
/// A bad value or a misspelt name is left out and described in `problems`.
RecordingOptions read_recording_options(const char* const* environment,
                                        std::vector<std::string>& problems);

} // namespace stepprof
