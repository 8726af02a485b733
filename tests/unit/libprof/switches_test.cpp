// Regions that are switched off and on while a process runs, under a scripted clock.

#include "tests/support/catch.hpp"
#include "tests/support/scripted_process.hpp"

#include <random>

using namespace stepprof;

namespace {

struct Switched {
    /// As the library does it. Returns whether the call has been skipped on the quick path.
    bool begin(runtime::Recorder& recorder, const std::string& name) {
        const arena::NameId id = process.region(name);
        if (recorder.try_begin(id, process.clock)) {
            recorder.complete_begin(id);
        } else if (recorder.try_skip(runtime::token_of(id))) {
            return true;
        } else if (recorder.is_switched_off(id)) {
            recorder.skip(runtime::token_of(id), id);
        } else {
            recorder.begin(id);
        }
        return false;
    }

    void call(const std::string& name, Nanoseconds duration) {
        begin(thread, name);
        process.pass(duration);
        process.leave(thread, name);
    }

    /// Returns how many regions match.
    std::int64_t set(const std::string& pattern, bool on) {
        description.read_journal(process.heap.view());
        const std::int64_t matches = board.add({pattern}, on);
        process.dump();
        return matches;
    }

    /// The calls and the time of each path, as in "a 2 30, a/b 1 5".
    std::string dump(int number = 0) {
        std::string text;
        for (const auto& [path, sample] : process.samples(process.dump(), number)) {
            text += (text.empty() ? "" : ", ") + path + " " + std::to_string(sample.calls) + " " +
                    std::to_string(sample.exclusive);
        }
        return text;
    }

    test::ScriptedProcess process;
    runtime::Recorder& thread = process.add_thread();
    collector::Description description{{}, {}, [](std::string text) { return text; }};
    collector::Regions regions{description, process.dictionary.symbols};
    collector::Switchboard board{process.heap.view(), description, regions};
};

} // namespace

TEST_CASE_METHOD(Switched, "a region that is off gives its time and its callees to its caller") {
    begin(thread, "main");
    call("tiny", 1);
    CHECK(set("ti*", false) == 1);
    CHECK_FALSE(begin(thread, "tiny"));
    process.pass(5);
    call("leaf", 7);
    process.leave(thread, "tiny");
    CHECK(begin(thread, "tiny"));
    process.leave(thread, "tiny");
    CHECK(dump() == "main 0 5, main/leaf 1 7");
    set("*", true);
    call("tiny", 3);
    CHECK(dump() == "main/tiny 1 3");
}

TEST_CASE_METHOD(Switched, "a call ends as it has begun, whatever is switched meanwhile") {
    begin(thread, "deep");
    set("deep", false);
    begin(thread, "deep");
    set("deep", true);
    call("deep", 2);
    process.leave(thread, "deep");
    process.pass(3);
    process.leave(thread, "deep");
    CHECK(thread.depth() == 0);
    CHECK(dump() == "deep 0 3, deep/deep 1 2");
}

TEST_CASE_METHOD(Switched, "a region that is open at the cut is off from its next call") {
    begin(thread, "hot");
    set("hot", false);
    process.pass(1);
    process.leave(thread, "hot");
    call("hot", 10);
    CHECK(dump() == " 0 10, hot 0 1");
}

TEST_CASE_METHOD(Switched,
                 "a pattern holds for regions that come later, and the last one decides") {
    CHECK(set("k*", false) == 0);
    set("keep", true);
    call("kernel", 1);
    call("keep", 1);
    description.read_journal(process.heap.view());
    CHECK(board.keep_up());
    CHECK_FALSE(board.keep_up());
    process.dump();
    call("kernel", 2);
    call("keep", 4);
    CHECK(dump() == " 0 2, keep 1 4");
}

TEST_CASE_METHOD(Switched, "a worker's path leaves out what is off in its leader's") {
    runtime::Recorder& leader = process.add_thread({.in_team = []() noexcept { return 0; }});
    runtime::Recorder& worker = process.add_thread({.leader = &leader});
    process.region("off");
    set("off", false);
    for (const char* name : {"a", "off", "b"}) {
        begin(leader, name);
    }
    begin(worker, "share");
    process.pass(2);
    CHECK_THAT(dump(2), test::has("a/b/share 1 2"));
}

TEST_CASE_METHOD(Switched, "under random switches the calls that begin while on are counted") {
    std::mt19937 random{GENERATE(1U, 2U)};
    const std::array<std::string, 3> names{"a", "b", "c"};
    std::map<std::string, bool> off;
    std::vector<std::string> open;
    std::int64_t expected = 0;
    for (const std::string& name : names) {
        process.region(name);
    }
    for (int event = 0; event < 5000; ++event) {
        const std::string& name = names.at(random() % names.size());
        process.pass(1);
        if (const auto choice = random() % 20; choice == 0) {
            off[name] = !off[name];
            set(name, !off[name]);
        } else if (choice < 10 && open.size() < 6) {
            expected += off[name] ? 0 : 1;
            begin(thread, open.emplace_back(name));
        } else if (!open.empty()) {
            process.leave(thread, open.back());
            open.pop_back();
        }
        REQUIRE(thread.depth() == open.size());
    }
    process.dump();
    std::int64_t calls = 0;
    for (const collector::Slice& slice : process.intervals) {
        for (const model::Sample& sample : slice.samples) {
            calls += sample.calls;
        }
    }
    CHECK(calls == expected);
    CHECK_FALSE(process.source->damage());
}

TEST_CASE_METHOD(Switched, "a region that a loop repeats is switched off, even within a call") {
    for (int i = 0; i < 3; ++i) {
        call("tiny", 1);
    }
    begin(thread, "tiny");
    set("tiny", false);
    process.pass(2);
    process.leave(thread, "tiny");
    call("tiny", 4);
    call("tiny", 4);
    CHECK(dump() == " 0 8, tiny 0 2");
}
