#include "libprof/process/session.hpp"

#include "libprof/bindings/bridge.hpp"
#include "libprof/process/openmp.hpp"
#include "libprof/process/trace_plan.hpp"
#include "utils/base/host.hpp"
#include "utils/base/job.hpp"
#include "utils/base/text.hpp"

#include <system_error>

#include <unistd.h>

namespace stepprof::runtime {
namespace {

using arena::pair_of;

arena::CollectorSettings claim_run(const RecordingOptions& options, const Origin& origin,
                                   std::optional<std::string>& failure) {
    std::optional<RunKey> key = options.run_id.empty() ? job_key() : RunKey{options.run_id};
    const bool among_strangers = key.has_value();
    if (!key) {
        key = RunKey{"process-" + std::to_string(origin.founder) + "-" +
                     std::to_string(origin.founded_unix)};
    } else if (origin.forked) {
        key->seat.reset();
    }
    const char* program = program_invocation_short_name;
    const Nanoseconds now = origin.founded_unix;
    const bool named = !options.output.empty() || among_strangers;
    const Claim claim = claim_or_postpone(named ? options.output : default_run_name(program, now),
                                          program, *key, now);
    if (claim.notice) {
        tell_user(*claim.notice);
    }
    failure = claim.failure;
    return {claim.run, options.every, options.node_name(), options.poll};
}

std::string command_line() {
    std::vector<std::string> words;
    const std::string text = read_file("/proc/thread-self/cmdline").value_or("");
    for (std::size_t start = 0; start < text.size(); start += words.back().size() + 1) {
        words.emplace_back(text.c_str() + start);
    }
    return shell_command(words);
}

int cores_available() {
    // An OpenMP runtime may have bound this thread to one core already, but remembers the rest.
    return has_openmp() ? omp_get_num_procs() : usable_cores();
}

} // namespace

constinit std::atomic<NameId> trigger_region{NameId::None};

Session::Session(RecordingOptions options, const Origin& origin)
    : options_{std::move(options)}, place_{job_place().value_or(origin.place.value_or(JobPlace{}))},
      calibration_{options_.cycle_counter}, collector_{origin.parent != nullptr
                                                           ? origin.parent->collector_
                                                           : claim_run(options_, origin,
                                                                       claim_failure_)},
      channel_{collector_, helper_path(STEPPROF_LIB_TO_HELPERS, arena::kCollectorProgram)},
      names_{heap_}, warnings_{names_, place_.ranks > 1},
      // Any use of PAPI in a child acts on the parent's counters.
      counters_{options_.counters, origin.parent != nullptr ? "this process is a fork" : nullptr,
                [this](const std::string& name, const std::string& reason) {
                    warnings_.give("counter " + name,
                                   "counter " + quote(name) + " is not measured: " + reason);
                }},
      fenced_{!arena::register_for_barriers()}, clock_{origin.parent != nullptr
                                                           ? origin.parent->clock_
                                                           : calibration_.finish()},
      settings_{recorder_settings(origin.began)}, threads_{heap_, clock_, counters_, settings_},
      dumper_{heap_, clock_, channel_, warnings_,
              origin.parent != nullptr ? origin.parent->dumper_.interval() : 0} {
    if (origin.parent != nullptr) {
        names_.inherit(origin.parent->names_);
        actuators_.inherit(origin.parent->actuators_);
    } else {
        delays_ = {options_.delays, place_.rank, names_};
    }
    dumper_.attach(describe_process(origin));
    warnings_.connect(channel_);
    if (claim_failure_) {
        warnings_.give_failure(*claim_failure_);
    }
    if (options_.trace && place_.rank == 0 && !traces_any_rank(options_, place_.ranks)) {
        warnings_.give("the trace is empty, since none of the job's ranks is to be traced");
    }
    if (options_.sample && keeps_rank()) {
        await_sampling();
    }
}

/// Sampling is to begin before the program does, and before it has further threads.
void Session::await_sampling() {
    if (!names_.note(EntryKind::Question, "") || !dumper_.await_answer()) {
        return;
    }
    if (const auto error = static_cast<int>(heap_.header().mailbox.answer.front().get())) {
        const bool forbidden = error == EACCES || error == EPERM;
        warnings_.give("there are no samples, since perf_event_open fails: " +
                       std::generic_category().message(error) +
                       (forbidden ? "; it needs kernel.perf_event_paranoid at 2 or below, and in a "
                                    "container leave to make that call"
                                  : ""));
    }
}

Recorder::Settings Session::recorder_settings(Nanoseconds began) const {
    const auto ring = static_cast<std::uint32_t>(plan_trace(options_, place_.rank).ring);
    heap_.header().tracing = options_.trace && ring > 0 ? 1U : 0U; // Before any thread is made.
    return {.counters = counters_.names().size(),
            .fenced = fenced_,
            .origin = clock_.now() - (monotonic_now() - began),
            .budget = &budget_,
            .trace_ring = ring,
            .names = &names_};
}

arena::Identity Session::describe_process(const Origin& origin) {
    heap_.header().counters = static_cast<std::uint32_t>(settings_.counters);
    heap_.header().fenced = fenced_ ? 1U : 0U;
    bridge::tracing = settings_.trace_ring > 0 && (options_.trace || options_.trace_later);
    names_.note(EntryKind::Command, command_line());
    for (const std::string& counter : counters_.names()) {
        names_.note(EntryKind::Counter, counter);
    }
    for (const auto& [key, value] : options_.params) {
        names_.note(EntryKind::Param, pair_of(key, value));
    }
    for (const auto& [key, value] : options_.filter.rules()) {
        names_.note(EntryKind::Rule, pair_of(key, value));
    }

    Recorder::Settings at_first = settings_;
    at_first.trace_ring = options_.trace ? settings_.trace_ring : 0;
    const TimerCost cost = measure_timer_cost(clock_, reader_of(counters_.open()), at_first);
    const ThinningCost thinning = measure_thinning_cost(clock_, settings_);
    budget_ = {.share = options_.budget.value_or(kDefaultBudget),
               .timed_cost = cost.outer,
               .probe_cost = thinning.probe};
    return {
        .pid = getpid(),
        .rank = place_.rank,
        .ranks = place_.ranks,
        .ranks_on_node = options_.node.empty() ? place_.ranks_on_node : 0,
        .cores = cores_available(),
        .counters = static_cast<std::uint32_t>(settings_.counters),
        .forked = origin.forked ? 1U : 0U,
        .first_interval = dumper_.interval(),
        .clock = clock_,
        .started = settings_.origin,
        .started_unix = unix_now() - (clock_.now() - settings_.origin),
        .timer_cost_inner = cost.inner,
        .timer_cost_outer = cost.outer,
        .thinned_cost = thinning.call,
        .probe_bias = thinning.probe_bias,
        .sample_rate = options_.sample && keeps_rank() ? options_.sample_rate : 0,
        .trace = plan_trace(options_, place_.rank),
        .reduction = options_.reduction,
    };
}

NameId Session::intern(EntryKind kind, std::string_view text, Declaration declared) {
    const bool triggers = kind == EntryKind::Region && !text.empty() && text == options_.dump_after;
    // The collector applies the filter in any case. Applying it here saves the cost of recording.
    declared.left_out = kind == EntryKind::Region && !triggers &&
                        !options_.filter.rules().empty() &&
                        names_.find(kind, text) == NameId::None &&
                        !options_.filter.keeps(text, declared.file != nullptr ? declared.file : "",
                                               declared.category);
    const NameId id = names_.intern(kind, text, declared);
    if (triggers && id != kOverflowName) {
        trigger_region = id;
    }
    for (std::size_t i = 0; kind == EntryKind::Region && i < delays_.wanted().size(); ++i) {
        if (id != kOverflowName && declared.category == Category::User &&
            text == delays_.wanted()[i].region) {
            delays_.bind(i, id);
        }
    }
    if (text != names_.text(kOverflowName)) {
        check_room(id);
    }
    if (text.size() > kMaxTextSize) {
        warnings_.give("long", "names are cut to " + std::to_string(kMaxTextSize) +
                                   " bytes, the first being " + quote(text));
    }
    return id;
}

void Session::check_room(NameId name) {
    if (name == kOverflowName) {
        warnings_.give("names", "there is no room for more than " + std::to_string(kMaxNames) +
                                    " names; further ones are counted as (overflow)");
    }
}

NameId Session::name_function(std::uintptr_t address) {
    const CodePlace place = modules_.place_of(address);
    const NameId id = modules_.region_at(place);
    check_room(id);
    if (id == kOverflowName) {
        return id;
    }
    if (!options_.dump_after.empty() && trigger_region == NameId::None &&
        code_names_.is_named(place, options_.dump_after)) {
        NameId none = NameId::None;
        trigger_region.compare_exchange_strong(none, id);
    }
    for (std::size_t i = 0; i < delays_.wanted().size(); ++i) {
        if (code_names_.is_named(place, delays_.wanted()[i].region)) {
            delays_.bind(i, id);
        }
    }
    return id;
}

NameId Session::name_call_site(std::uintptr_t address) {
    // One byte back is within the call itself, and so on its line.
    const CodePlace place = modules_.place_of(address - 1);
    return intern(EntryKind::CallSite,
                  pair_of(modules_.path_of(place.module), std::to_string(place.offset)));
}

int Session::dump(NameId phase, std::int64_t step, Thread* caller) {
    threads_.note_openmp_threads();
    // Counters can be read only by their own thread, so these are the only ones read at a cut.
    if (caller != nullptr && !options_.counters.empty()) {
        caller->recorder.catch_up();
    }
    if (caller != nullptr) {
        actuators_.record(caller->recorder);
    }
    const int result = dumper_.dump(phase, step);
    actuators_.update(dumper_, caller != nullptr ? &caller->recorder : nullptr);
    return result;
}

[[gnu::noinline]] void Session::count_trigger(Thread* caller) {
    if (const std::int64_t ends = ++trigger_ends_; ends % options_.dump_stride == 0) {
        dump(intern(EntryKind::Phase, options_.dump_after), ends, caller);
    }
}

void Session::take_stock() {
    threads_.note_openmp_threads();
    if (!options_.dump_after.empty() && trigger_region == NameId::None && keeps_rank()) {
        warnings_.give("--dump-after made no dump, since there was no region " +
                       quote(options_.dump_after));
    }
    for (std::size_t i = 0; i < delays_.wanted().size(); ++i) {
        if (!delays_.is_bound(i) && keeps_rank()) {
            warnings_.give("--delay delayed nothing in a process that had no region " +
                           quote(delays_.wanted()[i].region) + " of its own");
        }
    }
}

void Session::set_clock_offset(Nanoseconds ahead, Nanoseconds error) {
    names_.note(EntryKind::ClockOffset, pair_of(std::to_string(ahead), std::to_string(error)));
}

} // namespace stepprof::runtime
