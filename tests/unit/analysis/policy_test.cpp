#include "analysis/policy/controller.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/snapshots.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

constexpr std::string_view kNudgeRules = R"(
    var load(0, 4) { set trapez heavy(1.5, 4, 0, 0); }
    var shift(0, 1) { set triangle up(0.5, 0.1, 0.1); }
    if (load == heavy) { shift = up; })";

constexpr std::string_view kNudgePolicy = R"(rules = "nudge.rules"
window = 3
[input.load]
sensor = "time"
region = "work"
ranks = 0
over = "relative"
[output.shift]
actuator = "split"
mode = "add"
)";

policy::Policy nudge_policy(std::string_view from = "", std::string_view to = "") {
    const Scratch folder;
    std::string text{kNudgePolicy};
    folder.write("nudge.rules", std::string{kNudgeRules});
    folder.write("nudge.toml", text.replace(text.find(from), from.size(), to));
    return policy::read_policy(folder / "nudge.toml");
}

/// Rank 0 works for `first` seconds and rank 1 for one, with the actuator at 2.
analysis::Period period_with(std::int64_t index, std::int64_t first) {
    analysis::Period period;
    period.index = index;
    for (const Rank rank : {0, 1}) {
        model::Snapshot snapshot = snapshot_of({index, "solve", index + 1, rank, 2},
                                               {{"work", (rank == 0 ? first : 1) * kSecond}});
        snapshot.values.push_back({{{rank, 0}, 0}, "actuator:split", 1, 2, 2, 2, 2, 0});
        snapshot.messages.push_back(
            {{{rank, 0}, 0}, 1, Direction::Sent, 1 - rank, 0, 3, 100 * std::int64_t{rank}});
        period.snapshots.push_back(std::move(snapshot));
    }
    return period;
}

} // namespace

TEST_CASE("a sensor makes one number of the ranks' figures") {
    using enum policy::Sensor::Kind;
    using Over = policy::Sensor::Over;
    const policy::Readings readings{period_with(4, 3)};
    CHECK(readings.of({Time, "work"}) == 2);
    CHECK(readings.of({SelfTime, "work", "", {}, Over::Imbalance}) == 0.5);
    CHECK(readings.of({Time, "work", "", {{1, 1}}, Over::Relative}) == 0.5);
    CHECK(readings.of({Elapsed, "", "", {}, Over::Max}) == 3);
    CHECK(readings.of({Calls, "work", "", {}, Over::Sum}) == 2);
    CHECK(readings.of({Messages, "", "", {}, Over::Min}) == 3);
    CHECK(readings.of({Bytes}) == 50);
    CHECK(readings.of({Step}) == 5);
    CHECK_FALSE(readings.of({Memory}));
    CHECK_FALSE(readings.of({Counter, "work", "PAPI_TOT_INS"}));
    CHECK_FALSE(readings.of({Time, "work", "", {{2, 3}}}));
}

TEST_CASE("a policy acts on the median of its window, within the bounds, and then waits") {
    policy::Controller controller{nudge_policy()};
    controller.set_bounds({"split", 2, 0, 2.25});
    std::int64_t index = 0;
    const auto add = [&](std::int64_t first) {
        return controller.add(period_with(index++, first));
    };
    CHECK_FALSE(add(1));
    CHECK_FALSE(add(99));
    CHECK(add(1).value().changes.empty());
    const policy::Turn turn = add(7).value();
    CHECK(turn.inputs.at("load") == 1.75);
    REQUIRE(turn.changes.size() == 1);
    CHECK(turn.changes[0].setting.value == 2.25);

    controller.start_after(index);
    for (int waited = 0; waited < 3; ++waited) {
        CHECK_FALSE(add(7));
    }
    CHECK(add(7));
    CHECK(controller.never_found().empty());
}

TEST_CASE("a policy makes no change within its deadband") {
    for (const auto& [deadband, changes] : {std::pair{"0.6", 0U}, {"0.4", 1U}}) {
        policy::Policy terms =
            nudge_policy("mode", std::string{"DeadBand = "} + deadband + "\r\n\tMODE");
        terms.window = 1;
        CHECK(policy::Controller{terms}.add(period_with(0, 7)).value().changes.size() == changes);
    }
}

TEST_CASE("a name that the run lacks is reported with the nearest") {
    const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
        {"\"work\"", "\"wrok\"", "input load: there is no region 'wrok'; did you mean 'work'?"},
        {"\"split\"", "\"spilt\"", "did you mean 'actuator:split'?"},
        {"window", "phase = \"solv\"\nwindow", "no phase 'solv'; did you mean 'solve'?"},
    }));
    policy::Controller controller{nudge_policy(from, to)};
    for (int index = 0; index < 3; ++index) {
        controller.add(period_with(index, 7));
    }
    CHECK_THAT(controller.never_found().at(0), has(cause));
}

TEST_CASE("a mistake in a policy is reported with its line") {
    const auto [from, to, cause] = GENERATE(table<const char*, const char*, const char*>({
        {"window", "windw", "line 2"},
        {"window = 3", "window = 0", "line 2: window"},
        {"input.load", "input.laod", "load"},
        {"input.load", "input.shift", "line 3: shift: it is no input"},
        {"\"time\"", "\"tiem\"", "line 4: sensor: 'tiem' is not known; did you mean time?"},
        {"\"time\"", "\"elapsed\"", "line 5: region: this kind of sensor has none"},
        {"\"time\"", "\"counter\"", "the key name is missing"},
        {"ranks = 0", "ranks = \"x\"", "line 6"},
        {"\"add\"", "\"more\"", "line 10: mode"},
        {"nudge.rules", "other.rules", "other.rules"},
    }));
    CHECK_THROWS_WITH(nudge_policy(from, to), has("nudge.toml: ") && has(cause));
}
