// From a recorder's events to a trace's segments, under a scripted clock.

#include "dump/collector/snapshots.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scripted_process.hpp"
#include "utils/base/text.hpp"

#include <random>

using namespace stepprof;

namespace {

constexpr arena::TracePlan kWholeTrace{
    .ring = arena::kLeastRing, .limit = kLargestFigure, .steps = {}, .window = {}};

struct Traced {
    explicit Traced(const arena::TracePlan& plan = kWholeTrace) : process{{.trace = plan}} {}

    /// Each segment since the last call, as in "0: 0 (a 5 +b 7 -b 9 a) 9". Brackets are ghosts.
    std::vector<std::string> segments() {
        trace = process.take_trace();
        std::vector<std::string> texts;
        for (const model::Segment& segment : trace.index.segments) {
            std::string text = std::to_string(segment.interval) + ":";
            std::optional<Nanoseconds> time;
            const auto tell = [&](Nanoseconds now) {
                text += std::exchange(time, now) != now ? " " + std::to_string(now) : "";
            };
            tell(segment.begin);
            for (const model::Event& event : test::rows_of(trace, segment).events) {
                constexpr std::array signs{"+", "-", "(", ")", ">", "<", "*", "[", "]"};
                tell(event.time);
                text += std::string{" "} + signs.at(static_cast<std::size_t>(event.kind)) +
                        trace.index.paths.at(static_cast<std::size_t>(event.path)).name;
            }
            tell(segment.end);
            texts.push_back(text);
        }
        return texts;
    }

    test::ScriptedProcess process;
    runtime::Recorder& thread = process.add_thread();
    collector::Trace trace;
};

using Texts = std::vector<std::string>;
using Totals = std::map<std::tuple<std::int64_t, int, std::string>, std::array<std::int64_t, 2>>;

/// The calls and the exclusive time of each interval, thread and path.
Totals totals_of(const collector::Trace& trace) {
    Totals totals;
    for (const model::Segment& segment : trace.index.segments) {
        const auto of = [&](model::PathId path) -> auto& {
            return totals[{segment.interval, segment.key.thread,
                           joined(model::names_along(trace.index.paths, path), "/")}];
        };
        Nanoseconds time = segment.begin;
        for (const model::Event& event : test::rows_of(trace, segment).events) {
            const model::PathId parent =
                trace.index.paths.at(static_cast<std::size_t>(event.path)).parent;
            of(opens(event.kind) ? parent : event.path)[1] += event.time - time;
            of(event.path)[0] += event.kind == model::EventKind::Enter ? 1 : 0;
            time = event.time;
        }
        of(model::kEmptyPath)[1] += segment.end - time;
    }
    return totals;
}

} // namespace

TEST_CASE_METHOD(Traced, "each interval's trace is balanced by itself") {
    process.pass(2);
    process.begin(thread, "a");
    process.call(thread, "b", 5);
    process.pass(3);
    process.dump();
    process.pass(10);
    process.dump();
    process.pass(1);
    process.end(thread, "a");
    process.dump();
    CHECK(segments() == Texts{"0: 0 2 +a +b 7 -b 10 )a", "1: 10 (a 20 )a", "2: 20 (a 21 -a"});
}

TEST_CASE_METHOD(Traced, "a send lies at the start of its call and a receive at the end") {
    process.pass(1);
    process.begin(thread, "swap");
    process.pass(5);
    using Kind = TracedTransfer::Kind;
    thread.add_transfer({.kind = Kind::Receive, .peer = 3, .number = kNoNumber, .posted = -4});
    thread.add_transfer(
        {.peer = 2, .tag = 7, .communicator = 0xfffffffe, .number = 9, .bytes = 1LL << 40U});
    process.end(thread, "swap");
    const auto site = process.names.intern(arena::EntryKind::CallSite, arena::pair_of("app", "64"));
    thread.add_ended_call(process.region("swap"), site, {&site});
    process.dump();
    CHECK(segments() == Texts{"0: 0 1 +swap >swap 6 <swap -swap"});
    CHECK(trace.rows.transfers ==
          std::vector<model::Transfer>{{2, 7, 0xfffffffe, 9, 1LL << 40U, 1, 0},
                                       {3, 0, 0, model::kNotMeasured, 0, -4, 0}});
    for (const model::Event& event : std::span{trace.rows.events}.subspan(1)) {
        CHECK(trace.index.sites.at(static_cast<std::size_t>(event.site)).offset == 64);
    }
}

TEST_CASE("a trace is clipped to its window, and then ends") {
    arena::TracePlan plan = kWholeTrace;
    plan.window = {15, 25};
    Traced traced{plan};
    for (int call = 0; call < 4; ++call) {
        traced.process.call(traced.thread, "a", 10);
    }
    traced.process.dump();
    CHECK(traced.segments() == Texts{"0: 15 (a 20 -a +a 25 )a"});
    CHECK(traced.process.heap.header().tracing == 0);
}

TEST_CASE("only the intervals of the traced steps are kept") {
    arena::TracePlan plan = kWholeTrace;
    plan.steps = {1, 1};
    Traced traced{plan};
    for (int step = 0; step < 3; ++step) {
        traced.process.call(traced.thread, "a", 5);
        traced.process.raise(arena::CutKind::Timed);
        traced.process.pass(5);
        traced.process.dump();
    }
    CHECK(traced.segments() == Texts{"1: 10 +a 15 -a", "1: 15 20"});
}

TEST_CASE("a trace ends at its limit, and says so") {
    arena::TracePlan plan = kWholeTrace;
    plan.limit = std::int64_t{16} * 1000;
    Traced traced{plan};
    for (int call = 0; call < 5000; ++call) {
        traced.process.call(traced.thread, "a", 1);
        traced.process.source->keep_appointments(kSecond);
    }
    CHECK(traced.process.samples(traced.process.dump()).at("a").calls == 5000);
    const std::size_t events = traced.process.take_trace().rows.events.size();
    CHECK((1000 <= events && events < 1200));
    CHECK_THAT(traced.process.source->last_word().value_or(""), test::has("limit of 1000 events"));
}

TEST_CASE_METHOD(Traced, "events that a full ring has lost are counted, and the rest are whole") {
    process.begin(thread, "main");
    for (int call = 0; call < 5000; ++call) {
        process.call(thread, "a", 1);
    }
    CHECK(process.dump().notes.size() == 1);
    CHECK_THAT(process.source->last_word().value_or(""), test::has("the trace has gaps"));
    trace = process.take_trace();
    // The ring holds all but one of its places, and the first record tells where the thread is.
    const std::int64_t kept = arena::kLeastRing - 1;
    CHECK(trace.index.segments.at(0).lost + kept >= 2 + 2 * 5000);
    CHECK(totals_of(trace).at({0, 0, "main/a"})[0] >= kept / 2 - 2);
    CHECK(trace.index.segments.back().end == 5000);
}

TEST_CASE_METHOD(Traced, "a thread's trace stops while it has ended") {
    process.call(thread, "a", 5);
    thread.retire();
    process.pass(100);
    thread.take_up({}, {});
    process.call(thread, "b", 5);
    process.dump();
    CHECK(segments() == Texts{"0: 0 +a 5 -a", "0: 105 +b 110 -b"});
}

TEST_CASE("trace totals equal profile totals whatever the threads do") {
    const unsigned seed = GENERATE(range(0U, 12U));
    CAPTURE(seed);
    std::mt19937 random{seed};
    test::ScriptedProcess process{{.trace = kWholeTrace}};
    process.names.note(arena::EntryKind::Rule, arena::pair_of("exclude-name", "c"));
    runtime::Recorder& leader = process.add_thread({.in_team = []() noexcept { return 0; }});
    const std::array threads{&leader, &process.add_thread({.leader = &leader})};
    const unsigned rarity = seed % 2 == 0 ? 20 : 20'000; // The second gives full segments.
    for (int action = 0; action < 20'000; ++action) {
        runtime::Recorder& thread = *threads.at(random() % 2);
        const std::string name(1, static_cast<char>('a' + random() % 4));
        process.pass(static_cast<Nanoseconds>(random() % 3));
        random() % 2 == 0 ? process.enter(thread, name) : process.leave(thread, name);
        if (random() % rarity == 0) {
            process.raise(random() % 2 == 0 ? arena::CutKind::Dump : arena::CutKind::Timed);
        }
        if (random() % 100 == 0) {
            process.source->keep_appointments(kSecond);
            process.source->catch_up();
        }
    }
    process.dump();
    REQUIRE_FALSE(process.source->last_word());

    Totals profiled;
    for (const collector::Slice& slice : process.intervals) {
        for (const int thread : {0, 1}) {
            for (const auto& [path, sample] : process.samples(slice, thread)) {
                profiled[{slice.process.index, thread, path}] = {sample.calls, sample.exclusive};
            }
        }
    }
    Totals traced = totals_of(process.take_trace());
    for (Totals* totals : {&profiled, &traced}) {
        std::erase_if(*totals,
                      [](const auto& entry) { return entry.second == Totals::mapped_type{}; });
    }
    CHECK(traced == profiled);
}

TEST_CASE_METHOD(Traced, "the path without a test for the trace is open only while there is none") {
    using runtime::Tracing;
    const arena::NameId region = process.region("a");
    for (const bool on : {true, false, true}) {
        process.heap.header().tracing = on ? 1 : 0;
        process.call(thread, "other", 1);
        process.raise(arena::CutKind::Timed);
        process.call(thread, "a", 1);
        CHECK(thread.try_begin<Tracing::None>(region, process.clock) == !on);
        CHECK(thread.try_end<Tracing::None>(runtime::token_of(region), process.clock) == !on);
    }
}
