#include "dump/collector/estimates.hpp"
#include "dump/collector/snapshots.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scripted_process.hpp"

#include <random>

using namespace stepprof;

namespace {

struct Budgeted {
    Budgeted() { process.budget = {.share = 0.02, .timed_cost = 50, .probe_cost = 80}; }

    void call(const std::string& name, Nanoseconds duration) {
        process.enter(thread, name);
        process.pass(duration);
        process.leave(thread, name);
    }

    /// Each "outer" takes 100 ns itself, and calls "short" for 30 and "varied" for a mean of 200.
    void run(int calls) {
        for (int done = 0; done < calls; ++done) {
            process.enter(thread, "outer");
            process.pass(100);
            call("short", 30);
            call("varied", std::uniform_int_distribution<Nanoseconds>{0, 400}(random));
            process.leave(thread, "outer");
        }
    }

    /// As a file would have them.
    [[nodiscard]] std::map<std::string, model::Sample> published(collector::Slice slice) const {
        collector::apply_estimates(slice);
        Nanoseconds total = 0;
        for (const model::Sample& sample : slice.samples) {
            CHECK(sample.exclusive >= 0);
            total += sample.exclusive;
        }
        CHECK(total == slice.threads.at(0).elapsed);
        return process.samples(slice);
    }

    test::ScriptedProcess process;
    runtime::Recorder& thread = process.add_thread();
    std::mt19937 random{1}; // NOLINT(*-random-generator-seed,cert-*): the test has to repeat
};

double mean_of(const model::Sample& sample) {
    return static_cast<double>(sample.exclusive) / static_cast<double>(sample.calls);
}

} // namespace

TEST_CASE_METHOD(Budgeted, "thinned calls are all counted and their times are estimated") {
    process.enter(thread, "main");
    for (int interval = 0; interval < 2; ++interval) {
        run(100'000);
        const collector::Slice& slice = process.dump();
        const auto samples = published(slice);
        for (const auto& [path, mean] :
             {std::pair{"main/outer", 100}, {"main/outer/short", 30}, {"main/outer/varied", 200}}) {
            CAPTURE(interval, path);
            CHECK(samples.at(path).calls == 100'000);
            CHECK_THAT(mean_of(samples.at(path)), test::near(mean, 0.1 * mean));
        }
        REQUIRE(slice.estimates.size() == 3);
        double cost = 0;
        for (const model::Estimate& estimate : slice.estimates) {
            cost += static_cast<double>(estimate.probes) * process.budget.probe_cost;
        }
        CHECK(cost < process.budget.share * static_cast<double>(slice.threads.at(0).elapsed));
    }
}

TEST_CASE_METHOD(Budgeted, "few calls and long calls are timed in full") {
    run(2'000);
    for (int done = 0; done < 30'000; ++done) {
        call("long", 10'000);
    }
    CHECK(process.dump().estimates.empty());
}

TEST_CASE_METHOD(Budgeted, "a thinned path is timed in full again once its calls are long") {
    for (const Nanoseconds duration : {10, 1'000'000}) {
        for (int done = 0; done < 50'000; ++done) {
            call("changing", duration);
        }
        CHECK(process.dump().estimates.size() == 1);
    }
    call("changing", 777);
    CHECK(published(process.dump()).at("changing").exclusive == 777);
}

TEST_CASE_METHOD(Budgeted, "a call that is timed in full inside a thinned one is exact") {
    for (int done = 0; done < 100'000; ++done) {
        process.enter(thread, "hot");
        process.pass(20);
        if (done % 1000 == 999) {
            process.call(thread, "rare", 5'000);
        }
        process.leave(thread, "hot");
    }
    const auto samples = published(process.dump());
    CHECK(samples.at("hot").exclusive == 2 * kMillisecond);
    CHECK(samples.at("hot/rare").exclusive == 500 * kMicrosecond);
    CHECK(samples.at("hot/rare").longest == 5'000);
}

TEST_CASE_METHOD(Budgeted, "one probe that loses its core does not swamp an estimate") {
    const auto& probes = [this]() -> auto& {
        for (int done = 0; done < 200'000; ++done) {
            call("hot", 20);
            process.pass(200);
        }
        return thread.tree().thinning_at(thread.tree().slot().first_thinning).fields.live.probes;
    }
    ();
    for (const std::int64_t before = probes.get(); probes.get() == before;) {
        process.enter(thread, "hot");
        if (!thread.try_leave(runtime::token_of(process.region("hot")), process.clock)) {
            process.pass(100'000);
            process.leave(thread, "hot");
        }
    }
    CHECK_THAT(mean_of(published(process.dump()).at("hot")), test::near(20, 2));
}

TEST_CASE_METHOD(Budgeted, "long calls among many short ones are not lost to the estimate") {
    const bool in_bursts = GENERATE(true, false);
    CAPTURE(in_bursts);
    for (int done = 0; done < 400'000; ++done) {
        const bool slow = in_bursts ? done % 20'000 >= 19'900 : random() % 200 == 0;
        call("uneven", slow ? 200'000 : 10);
    }
    const collector::Slice& slice = process.dump();
    REQUIRE(slice.estimates.size() == 1);
    CHECK(published(slice).at("uneven").exclusive > slice.threads.at(0).elapsed / 10 * 8);
}

TEST_CASE_METHOD(Budgeted, "a new collector carries on from files that hold estimates") {
    run(50'000);
    const collector::Slice first = process.dump();
    const auto before = published(first);
    process.intervals.back() =
        take_apart(assemble({}, {first}, process.dictionary), process.dictionary).at(0);
    run(30'000);
    process.replace_collector();
    process.source->catch_up();
    const auto after = published(process.dump());
    CHECK_FALSE(process.source->damage());
    CHECK(before.at("outer/short").calls == 50'000);
    CHECK(after.at("outer/short").calls == 30'000);
    CHECK_THAT(mean_of(after.at("outer/short")), test::near(30, 0.1));
}

TEST_CASE_METHOD(
    Budgeted, "a thinned region that is left out leaves its time and its callees to its caller") {
    process.names.note(arena::EntryKind::Rule, arena::pair_of("exclude-name", "outer"));
    process.enter(thread, "main");
    run(50'000);
    const auto samples = published(process.dump());
    REQUIRE(samples.size() == 3);
    CHECK(samples.at("main").calls == 1);
    CHECK(samples.at("main/short").calls == 50'000);
    CHECK(samples.at("main/short").exclusive == 1500 * kMicrosecond);
}

TEST_CASE_METHOD(Budgeted, "a thinned call is repeated after the routes have moved within it") {
    constexpr int rounds = 6;
    constexpr int calls = 30'000;
    for (int round = 0; round < rounds; ++round) {
        for (int done = 0; done < calls; ++done) {
            call("hot", 1);
        }
        process.enter(thread, "hot");
        for (int name = 0; name < 50 << round; ++name) {
            call(std::to_string(name), 0);
        }
        process.leave(thread, "hot");
    }
    const collector::Slice& slice = process.dump();
    REQUIRE(slice.estimates.size() == 1);
    CHECK(published(slice).at("hot").calls == std::int64_t{rounds} * (calls + 1));
}
