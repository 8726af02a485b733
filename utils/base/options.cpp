#include "utils/base/options.hpp"

#include "utils/base/error.hpp"
#include "utils/base/filter_file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <array>

namespace stepprof {
namespace {

constexpr std::string_view kPrefix = "STEPPROF_";

void set_output(RecordingOptions& options, std::string_view text) {
    if (text.empty()) {
        throw Error{"the directory has no name"};
    }
    options.output = text;
}

Nanoseconds parse_period(std::string_view text) {
    const Nanoseconds period = parse_duration(text);
    if (period < 10 * kMillisecond) {
        throw Error{quote(text) + " is below the shortest period, 10ms"};
    }
    return period;
}

void set_every(RecordingOptions& options, std::string_view text) {
    options.every = parse_period(text);
}

void set_poll(RecordingOptions& options, std::string_view text) {
    options.poll = lower_case(text) == "off" ? 0 : parse_period(text);
}

void set_counters(RecordingOptions& options, std::string_view text) {
    std::vector<std::string> counters;
    for (const std::string& name : split(text, ',')) {
        if (!name.empty() && std::find(counters.begin(), counters.end(), name) == counters.end()) {
            counters.push_back(name);
        }
    }
    if (counters.empty() || counters.size() > kMaxCounters) {
        throw Error{quote(text) + " is not a list of 1 to " + std::to_string(kMaxCounters) +
                    " counters"};
    }
    options.counters = counters;
}

void set_params(RecordingOptions& options, std::string_view text) {
    std::map<std::string, std::string> params;
    std::string* latest = nullptr;
    for (const std::string& piece : split(text, ',')) {
        const auto equals = piece.find('=');
        if (equals != std::string::npos && equals > 0) {
            latest = &(params[piece.substr(0, equals)] = piece.substr(equals + 1));
        } else if (latest != nullptr && equals == std::string::npos) {
            latest->append(",").append(piece); // The comma is part of the value, as in grid=4,4.
        } else {
            throw Error{quote(piece) + " is not of the form KEY=VALUE"};
        }
    }
    if (const auto workers = params.find("workers"); workers != params.end()) {
        try {
            parse_count(workers->second);
        } catch (const Error& error) {
            throw Error{std::string{"workers: "} + error.what()};
        }
    }
    options.params = params;
}

void set_clock(RecordingOptions& options, std::string_view text) {
    if (text != "auto" && text != "monotonic") {
        throw Error{quote(text) + " is neither auto nor monotonic"};
    }
    options.cycle_counter = text == "auto";
}

std::string_view checked_name(std::string_view text) {
    constexpr std::size_t longest = 200;
    if (text.empty() || text.size() > longest || printable(text) != text) {
        throw Error{quote(text) + " is not a printable name of at most 200 bytes"};
    }
    return text;
}

void set_run_id(RecordingOptions& options, std::string_view text) {
    options.run_id = checked_name(text);
}

void set_node(RecordingOptions& options, std::string_view text) {
    options.node = checked_name(text);
}

void set_dump_after(RecordingOptions& options, std::string_view text) {
    if (text.empty()) {
        throw Error{"the region has no name"};
    }
    options.dump_after = text;
}

void set_dump_stride(RecordingOptions& options, std::string_view text) {
    options.dump_stride = parse_count(text);
}

void set_delays(RecordingOptions& options, std::string_view text) {
    options.delays = parse_delays(text);
}

void set_budget(RecordingOptions& options, std::string_view text) {
    const double budget = lower_case(trimmed(text)) == "off" ? 0 : parse_percent(text);
    if (budget > 1 || (budget == 0 && lower_case(trimmed(text)) != "off")) {
        throw Error{quote(text) + " is neither off nor a share above 0 and up to 100%"};
    }
    options.budget = budget;
}

void set_reduce(RecordingOptions& options, std::string_view text) {
    const auto* word = std::find(kReductionWords.begin(), kReductionWords.end(), text);
    if (word == kReductionWords.end()) {
        throw Error{quote(text) + " is not one of nodes, classes and off"};
    }
    options.reduction.kind = static_cast<Reduction>(word - kReductionWords.begin());
}

void set_reduce_tolerance(RecordingOptions& options, std::string_view text) {
    const double tolerance = parse_percent(text);
    if (tolerance > 1) {
        throw Error{quote(text) + " is above 100%"};
    }
    options.reduction.tolerance = tolerance;
}

void set_sample_rate(RecordingOptions& options, std::string_view text) {
    const int rate = parse_count(text);
    if (rate > kMaxSampleRate) {
        throw Error{quote(text) + " is above the highest rate, " + std::to_string(kMaxSampleRate)};
    }
    options.sample_rate = rate;
}

std::int64_t size_within(std::string_view text, const char* least, const char* most) {
    const std::int64_t size = parse_size(text);
    if (size < parse_size(least) || size > parse_size(most)) {
        throw Error{quote(text) + " is not a size from " + least + " to " + most};
    }
    return size;
}

void set_trace_limit(RecordingOptions& options, std::string_view text) {
    options.trace_limit = size_within(text, "64kB", "1024TB");
}

void set_trace_buffer(RecordingOptions& options, std::string_view text) {
    options.trace_buffer = size_within(text, "64kB", "256MB");
}

void set_trace_ranks(RecordingOptions& options, std::string_view text) {
    options.trace_filter.add("ranks", text);
}

void set_trace_steps(RecordingOptions& options, std::string_view text) {
    options.trace_filter.add("steps", text);
}

void set_trace_window(RecordingOptions& options, std::string_view text) {
    options.trace_filter.add("window", text);
}

template <bool RecordingOptions::*member>
void set_switch(RecordingOptions& options, std::string_view text) {
    options.*member = parse_switch(text);
}

void add_filter_file(RecordingOptions& options, std::string_view text) {
    read_filter_file(text, options.filter);
}

constexpr auto kOptions = std::to_array<RecordingOption>({
    {"output", 'o', "DIR", false,
     "Where to write; the run directory, by default stepprof-<program>-<date>-<time>", set_output},
    {"every", 0, "DURATION", false, "Also publish a tick at this period, as in 5s", set_every},
    {"poll", 0, "DURATION|off", false,
     "How often each node looks for `stepprof ctl`; 1s by default", set_poll},
    {"dump-after", 0, "REGION", false, "Dump whenever this region or MPI call ends",
     set_dump_after},
    {"dump-stride", 0, "N", false, "With --dump-after, dump only every Nth time", set_dump_stride},
    {"delay", 0, "REGION=DURATION", true,
     "Add this time to each call of a region, as in halo=2ms or halo=2ms@0-3", set_delays},
    {"counters", 0, "LIST", true, "PAPI events to count per thread and region", set_counters},
    {"param", 0, "KEY=VALUE", true, "A parameter to store with the run, as in workers=4",
     set_params},
    {"clock", 0, "auto|monotonic", false,
     "What times are measured by; auto takes the cycle counter where it is invariant", set_clock},
    {"run-id", 0, "ID", false, "Processes with the same ID and directory form one run", set_run_id},
    {"node", 0, "NAME", false, "The node's name; processes with the same one share a collector",
     set_node},
    {"mpi", 0, "0|1", false, "0 leaves MPI calls unrecorded", set_switch<&RecordingOptions::mpi>},
    {"enable", 0, "0|1", false, "0 turns recording off", set_switch<&RecordingOptions::enabled>},
    {"budget", 0, "PERCENT|off", false,
     "Time only a sample of hot calls, within this share of the time, as in 2%", set_budget},
    {"sample", 0, "", false, "Find the hot functions by sampling",
     set_switch<&RecordingOptions::sample>},
    {"sample-rate", 0, "HZ", false, "With --sample, the samples per second of a thread's CPU time",
     set_sample_rate},
    {"openmp", 0, "", false, "Record OpenMP's parallel regions and waits",
     set_switch<&RecordingOptions::openmp>},
    {"io", 0, "", false, "Record calls of POSIX I/O", set_switch<&RecordingOptions::io>},
    {"locks", 0, "", false, "Record waits for pthread locks", set_switch<&RecordingOptions::locks>},
    {"trace", 0, "", false, "Trace each entry, exit and message",
     set_switch<&RecordingOptions::trace>},
    {"trace-later", 0, "", false, "Be ready for `ctl enable --trace` to trace messages too",
     set_switch<&RecordingOptions::trace_later>},
    {"trace-ranks", 0, "LIST", false, "With --trace, trace only these ranks", set_trace_ranks},
    {"trace-steps", 0, "A:B", false, "With --trace, trace only the intervals of these steps",
     set_trace_steps},
    {"trace-window", 0, "A:B", false, "With --trace, trace only this time since the run began",
     set_trace_window},
    {"trace-limit", 0, "SIZE", false,
     "With --trace, stop a process's trace at this size, 16 bytes an event; by default 256MiB",
     set_trace_limit},
    {"trace-buffer", 0, "SIZE", false, "With --trace, the buffer of each thread; by default 4MiB",
     set_trace_buffer},
    {"reduce", 0, "nodes|classes|off", false,
     "In place of every rank, keep the statistics of nodes, or classes of ranks that are alike",
     set_reduce},
    {"reduce-tolerance", 0, "PERCENT", false,
     "With --reduce classes, how far a rank may be from its class; 5% by default",
     set_reduce_tolerance},
    {"select", 0, "FILE", false, "Rules for what to record: a TOML file, or TAU's lists",
     add_filter_file},
    {"include-name", 0, "PATTERN", true, "Only the functions and regions with such a name",
     nullptr},
    {"exclude-name", 0, "PATTERN", true, "No region with such a name", nullptr},
    {"include-file", 0, "PATTERN", true, "Only the functions and regions in such a source file",
     nullptr},
    {"exclude-file", 0, "PATTERN", true, "No region in such a source file", nullptr},
    {"include-category", 0, "LIST", true, "Only regions of these categories, as in user,mpi",
     nullptr},
    {"exclude-category", 0, "LIST", true, "No region of these categories", nullptr},
    {"ranks", 0, "LIST", false, "Only these ranks, as in 0,4-7", nullptr},
    {"steps", 0, "A:B", false, "Only the intervals of these steps; both ends are included",
     nullptr},
    {"window", 0, "A:B", false, "Only this time since the run began, as in 10s:2min", nullptr},
});

void apply_variable(RecordingOptions& options, const std::string& name, std::string_view value) {
    std::vector<std::string> known;
    for (const RecordingOption& option : kOptions) {
        known.push_back(option.variable());
        if (known.back() == name) {
            return option.apply(options, value);
        }
    }
    // Other names, such as the STEPPROF_ROOT of a module system, are none of our business.
    if (const auto nearest = nearest_word(name, known)) {
        throw Error{"no such variable; did you mean " + *nearest + "?"};
    }
}

} // namespace

std::string RecordingOptions::node_name() const {
    return node.empty() ? host_name() : node;
}

void RecordingOption::apply(RecordingOptions& options, std::string_view text) const {
    if (store != nullptr) {
        store(options, text);
    } else {
        options.filter.add_list(name, text);
    }
}

bool RecordingOption::chooses_regions() const {
    return name == "select" || name.starts_with("include-") || name.starts_with("exclude-");
}

std::string variable_of_option(std::string_view name) {
    std::string result{kPrefix};
    for (const char lower : name) {
        result += lower == '-' ? '_' : static_cast<char>(lower - 'a' + 'A');
    }
    return result;
}

std::span<const RecordingOption> recording_options() {
    return kOptions;
}

RecordingOptions read_recording_options(const char* const* environment,
                                        std::vector<std::string>& problems) {
    RecordingOptions options;
    for (; environment != nullptr && *environment != nullptr; ++environment) {
        const std::string_view entry = *environment;
        const auto equals = entry.find('=');
        // An empty variable counts as unset, as scripts expect.
        if (!entry.starts_with(kPrefix) || equals >= entry.size() - 1) {
            continue;
        }
        const std::string name{entry.substr(0, equals)};
        try {
            apply_variable(options, name, entry.substr(equals + 1));
        } catch (const Error& error) {
            problems.push_back(printable(name) + ": " + error.what());
        }
    }
    if (options.dump_stride > 1 && options.dump_after.empty()) {
        problems.emplace_back(
            "STEPPROF_DUMP_STRIDE: --dump-stride needs a region to count, from --dump-after");
    }
    if (options.sample_rate != RecordingOptions{}.sample_rate && !options.sample) {
        problems.emplace_back("STEPPROF_SAMPLE_RATE: --sample-rate needs --sample");
    }
    if (options.reduction.tolerance != ReductionPlan{}.tolerance &&
        options.reduction.kind != Reduction::Classes) {
        problems.emplace_back(
            "STEPPROF_REDUCE_TOLERANCE: --reduce-tolerance needs --reduce classes");
    }
    if (!options.trace && !options.trace_later && !options.trace_filter.rules().empty()) {
        const std::string name = "trace-" + options.trace_filter.rules().front().key;
        problems.push_back(variable_of_option(name) + ": --" + name +
                           " needs --trace or --trace-later");
    }
    return options;
}

} // namespace stepprof
