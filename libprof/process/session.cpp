#include "libprof/process/session.hpp"

#include "libprof/process/openmp.hpp"
#include "utils/base/host.hpp"
#include "utils/base/job.hpp"
#include "utils/base/text.hpp"

#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace stepprof::runtime {
namespace {

arena::CollectorSettings claim_run(const RecordingOptions& options, Nanoseconds began) {
    const Nanoseconds began_unix = unix_now() - (monotonic_now() - began);
    const Claim claim = claim_run_directory(
        options.output.empty() ? default_run_name(program_invocation_short_name, began_unix)
                               : options.output,
        options.run_id.empty() ? unique_name() : options.run_id, began_unix);
    if (claim.notice) {
        tell_user(*claim.notice);
    }
    return {claim.run, options.every};
}

std::string command_line() {
    std::vector<std::string> words;
    const std::string text = read_file("/proc/self/cmdline").value_or("");
    for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1) {
        words.emplace_back(text.c_str() + start);
    }
    return shell_command(words);
}

int cores_available() {
    // An OpenMP runtime may have bound this thread to one core already, but remembers the rest.
    if (has_openmp()) {
        return omp_get_num_procs();
    }
    std::array<cpu_set_t, 8> cores{};
    sched_getaffinity(0, sizeof cores, cores.data());
    return CPU_COUNT_S(sizeof cores, cores.data());
}

std::string pair_of(std::string_view key, std::string_view value) {
    return std::string{key}.append(1, '\0').append(value);
}

} // namespace

Session::Session(RecordingOptions options, Nanoseconds began, const Session* parent)
    : options_{std::move(options)}, calibration_{options_.cycle_counter},
      collector_{parent != nullptr ? parent->collector_ : claim_run(options_, began)},
      channel_{collector_, helper_path(STEPPROF_LIB_TO_HELPERS, arena::kCollectorProgram)},
      names_{heap_}, warnings_{names_},
      // Any use of PAPI in a child acts on the parent's counters.
      counters_{options_.counters, parent != nullptr ? "this process is a fork" : nullptr,
                [this](const std::string& name, const std::string& reason) {
                    warnings_.give("counter " + name,
                                   "counter " + quote(name) + " is not measured: " + reason);
                }},
      fenced_{!arena::register_for_barriers()}, clock_{parent != nullptr ? parent->clock_
                                                                         : calibration_.finish()},
      settings_{recorder_settings(began)}, threads_{heap_, clock_, counters_, settings_},
      dumper_{heap_, clock_, channel_, warnings_} {
    if (parent != nullptr) {
        names_.inherit(parent->names_);
    }
    describe_process(parent != nullptr);
    attach();
}

Recorder::Settings Session::recorder_settings(Nanoseconds began) const {
    return {.counters = counters_.names().size(),
            .fenced = fenced_,
            .origin = clock_.now() - (monotonic_now() - began)};
}

void Session::describe_process(bool forked) {
    const TimerCost cost = measure_timer_cost(clock_, reader_of(counters_.open()), settings_);
    const JobPlace place = job_place();
    heap_.header().identity = {
        .pid = getpid(),
        .rank = place.rank,
        .ranks = place.ranks,
        .cores = cores_available(),
        .counters = static_cast<std::uint32_t>(settings_.counters),
        .forked = forked ? 1U : 0U,
        .fenced = fenced_ ? 1U : 0U,
        .clock = clock_,
        .started = settings_.origin,
        .started_unix = unix_now() - (clock_.now() - settings_.origin),
        .timer_cost_inner = cost.inner,
        .timer_cost_outer = cost.outer,
    };

    names_.note(EntryKind::Command, command_line());
    for (const std::string& counter : counters_.names()) {
        names_.note(EntryKind::Counter, counter);
    }
    for (const auto& [key, value] : options_.params) {
        names_.note(EntryKind::Param, pair_of(key, value));
    }
}

void Session::attach() {
    const Descriptor arena = heap_.take_file();
    const Descriptor process{static_cast<int>(syscall(SYS_pidfd_open, getpid(), 0))};
    const std::array descriptors{arena.get(), process.get()};
    const auto sent = std::span{descriptors}.first(process ? 2 : 1);
    if (channel_.send(arena::Request::Attach, sent) != arena::Channel::State::Open) {
        throw Error{"the collector stopped as it started"};
    }
}

NameId Session::intern(EntryKind kind, const char* name, const char* file, std::uint32_t line) {
    const std::string_view text = text_of(name);
    const NameId id = names_.intern(kind, text, file, line);
    if (id == kOverflowName && text != names_.text(id)) {
        warnings_.give("names", "there is no room for more than " + std::to_string(kMaxNames) +
                                    " names; further ones are counted as (overflow)");
    } else if (text.size() > kMaxTextSize) {
        warnings_.give("long", "names are cut to " + std::to_string(kMaxTextSize) +
                                   " bytes, the first being " + quote(text));
    }
    return id;
}

void Session::set_metadata(std::string_view key, std::string_view value) {
    const std::string text = pair_of(key, value);
    if (!names_.note(EntryKind::Metadata, text) || text.size() > kMaxTextSize) {
        warnings_.give("metadata", "there is no room for all of the metadata " + quote(key));
    }
}

} // namespace stepprof::runtime
