#include "libprof/meters/calibration.hpp"

#include "libprof/core/usual_routes.hpp"
#include "utils/base/file.hpp"

#include <cmath>
#include <limits>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

namespace stepprof::runtime {
namespace {

/// Each end is good to a few nanoseconds, so the rate is good to a few parts in a million.
constexpr Nanoseconds kBaseline = kMillisecond;

bool cycles_are_invariant() {
#if defined(__x86_64__)
    std::array<unsigned, 4> words{};
    const bool claimed =
        __get_cpuid(0x80000007, words.data(), &words[1], &words[2], &words[3]) != 0 &&
        (words[3] >> 8U & 1U) != 0;
    // The kernel withdraws the counter when it finds that the cores disagree.
    const auto sources =
        read_file("/sys/devices/system/clocksource/clocksource0/available_clocksource");
    return claimed && (!sources || sources->find("tsc") != std::string::npos);
#else
    return arena::read_cycles() != 0;
#endif
}

[[gnu::noinline]] void begin(Recorder& recorder, NameId region, const arena::Clock& clock) {
    if (clock.counts_cycles() && recorder.try_begin(region, clock.cycles)) {
        recorder.complete_begin(region);
    } else {
        recorder.begin(region);
    }
}

[[gnu::noinline]] void end(Recorder& recorder, NameId region, const arena::Clock& clock) {
    if (!clock.counts_cycles() || !recorder.try_end(token_of(region), clock.cycles)) {
        recorder.end(region);
    }
}

[[gnu::noinline]] void enter(Recorder& recorder, NameId region, const arena::Clock& clock) {
    const Token token = token_of(region);
    if (clock.counts_cycles() && recorder.try_enter(token, clock.cycles)) {
        recorder.complete_begin(region);
    } else if (!recorder.try_begin_probe(token)) {
        recorder.enter(token, region);
    }
}

[[gnu::noinline]] void leave(Recorder& recorder, NameId region, const arena::Clock& clock) {
    const Token token = token_of(region);
    if (!(clock.counts_cycles() && recorder.try_leave(token, clock.cycles)) &&
        !recorder.try_end_probe(token)) {
        recorder.end(region);
    }
}

} // namespace

ClockCalibration::ClockCalibration(bool allow_cycles)
    : usable_{allow_cycles && cycles_are_invariant()}, first_{usable_ ? read_both() : Reading{}} {}

/// The tightest of a few tries is one that no interrupt fell into.
ClockCalibration::Reading ClockCalibration::read_both() {
    Reading best;
    std::uint64_t tightest = std::numeric_limits<std::uint64_t>::max();
    for (int attempt = 0; attempt < 8; ++attempt) {
        const std::uint64_t before = arena::read_cycles();
        const Nanoseconds time = monotonic_now();
        const std::uint64_t width = arena::read_cycles() - before;
        if (width < tightest) {
            tightest = width;
            best = {before + width / 2, time};
        }
    }
    return best;
}

arena::Clock ClockCalibration::finish() const {
    if (!usable_) {
        return {};
    }
    Reading last = read_both();
    while (last.time - first_.time < kBaseline) {
        last = read_both();
    }
    const auto time = static_cast<std::uint64_t>(last.time - first_.time);
    if (last.cycles <= first_.cycles + time) {
        return {}; // Too slow for the scale to hold its period.
    }
    const double period =
        static_cast<double>(time) / static_cast<double>(last.cycles - first_.cycles);
    return {{static_cast<std::uint64_t>(std::ldexp(period, 64))}};
}

TimerCost measure_timer_cost(const arena::Clock& clock, CounterReader counters,
                             Recorder::Settings settings) {
    constexpr int batches = 5;
    constexpr int pairs = 40;
    constexpr NameId region{2};

    settings.trace_ring = std::min(settings.trace_ring, arena::kLeastRing);
    arena::Heap heap{std::size_t{settings.trace_ring > 0 ? 256U : 64U} << 10U};
    heap.header().tracing = 1;
    const RealTime time{clock};
    Recorder recorder{heap, time, settings};
    recorder.take_up({}, counters);

    TimerCost least{.inner = 0, .outer = std::numeric_limits<double>::max()};
    for (int batch = 0; batch < batches; ++batch) {
        const Nanoseconds inside = recorder.tree().figures(region).exclusive;
        const Nanoseconds start = clock.now();
        for (int pair = 0; pair < pairs; ++pair) {
            begin(recorder, region, clock);
            end(recorder, region, clock);
        }
        const double outer = static_cast<double>(clock.now() - start) / pairs;
        if (outer < least.outer) {
            const Nanoseconds inner = recorder.tree().figures(region).exclusive - inside;
            least = {.inner = static_cast<double>(inner) / pairs, .outer = outer};
        }
    }
    return least;
}

ThinningCost measure_thinning_cost(const arena::Clock& clock, Recorder::Settings settings) {
    constexpr int batches = 5;
    constexpr int pairs = 400;
    constexpr NameId region{2};

    // Timing in full seems so dear that the first review thins the region.
    BudgetTerms terms{.share = 1, .timed_cost = kSecond, .probe_cost = kSecond};
    settings.budget = &terms;
    settings.counters = settings.trace_ring = 0;
    arena::Heap heap{std::size_t{64} << 10U};
    const RealTime time{clock};
    Recorder recorder{heap, time, settings};
    const auto time_per_pair = [&](int count) {
        const Nanoseconds start = clock.now();
        for (int pair = 0; pair < count; ++pair) {
            enter(recorder, region, clock);
            leave(recorder, region, clock);
        }
        return static_cast<double>(clock.now() - start) / count;
    };

    // Probes come at random, as they will, since the branches that they mispredict are in their
    // time.
    constexpr std::uint16_t short_period = 8;
    terms.longest_period = short_period;
    time_per_pair(Budget::kCallsPerReview + pairs);
    double with_probes = std::numeric_limits<double>::max();
    double measured = with_probes;
    const auto& fields =
        recorder.tree().thinning_at(recorder.tree().slot().first_thinning).fields.live;
    for (int batch = 0; batch < batches; ++batch) {
        const arena::ThinningFields before = fields;
        with_probes = std::min(with_probes, time_per_pair(pairs));
        measured = std::min(
            measured, static_cast<double>(fields.weighted_time.get() - before.weighted_time.get()) /
                          static_cast<double>(fields.weight.get() - before.weight.get()));
    }
    terms.longest_period = BudgetTerms{}.longest_period;
    double call = with_probes;
    for (int batch = 0; batch < batches; ++batch) {
        call = std::min(call, time_per_pair(pairs));
    }
    return {.call = call,
            .probe = std::max(measured, call + short_period * (with_probes - call)),
            .probe_bias = measured - call};
}

} // namespace stepprof::runtime
