#include "analysis/contract/contract_file.hpp"
#include "analysis/contract/projection.hpp"
#include "analysis/render/verdicts.hpp"
#include "tests/support/golden.hpp"
#include "tests/unit/analysis/contract/scripted_job.hpp"

using namespace stepprof;
using namespace stepprof::test;
using contract::Outcome;

namespace {

using Fault = std::function<void(Turn& turn, Rank rank, int step)>;

constexpr std::string_view kAllKept = "................";

/// Like an LU: its work falls with each of 16 steps, and so does its rate. Times have noise.
Job shrinking_job(std::uint64_t seed, const Fault& fault = {}) {
    Noise noise{seed};
    return scripted_job(4, 16, [&](Rank rank, int step) {
        const int left = 17 - step;
        Turn turn{.bytes = 100'000 * std::int64_t{left},
                  .flops = 1e6 * left * left,
                  .rate = 1e9 * left / (left + 4) * (1 + 0.04 * noise.normal()),
                  .wait = 0.001 * left};
        if (fault) {
            fault(turn, rank, step);
        }
        return turn;
    });
}

/// It has been through its file, as a user's has.
contract::Contract shrinking_contract(bool by_cpu_time = false) {
    contract::Contract terms =
        contract_from({shrinking_job(1), shrinking_job(2), shrinking_job(3)}, by_cpu_time);
    terms.machine = {"here", 1e9, 1e9, 1000};
    return contract::parse_contract(contract::contract_text(terms));
}

Fault slowed_from(int first, double factor) {
    return [=](Turn& turn, Rank, int step) {
        turn.rate /= step >= first ? factor : 1;
        turn.wait *= step >= first ? factor : 1;
    };
}

contract::Machine faster_by(double factor) {
    return {"there", 1e9 * factor, 1e9 * factor, 1000 / factor};
}

} // namespace

TEST_CASE("the usual rules give 1, 0.5 and 0 at one, one and a half and two radii") {
    const contract::Grader grader;
    for (const auto& [radii, grade] : std::map<double, double>{
             {0, 1}, {1, 1}, {1.25, 0.710526}, {1.5, 0.5}, {1.75, 0.289474}, {2, 0}, {1e6, 0}}) {
        CHECK_THAT(grader.grade({.time = radii}, 1).value(), near(grade, 1e-6));
    }
}

TEST_CASE("runs that a contract was not learnt from keep it, mostly within its 95% bounds") {
    const contract::Contract terms = shrinking_contract();
    int inside = 0;
    for (std::uint64_t seed = 10; seed < 20; ++seed) {
        const contract::Check check = checked(terms, shrinking_job(seed));
        CHECK(verdict_letters(check) == kAllKept);
        CHECK(check.summary.outcome == Outcome::Kept);
        for (const contract::Verdict& verdict : check.verdicts) {
            const auto [low, high] = verdict.expected.value().time.bounds.value();
            inside += low <= verdict.observed.time && verdict.observed.time <= high ? 1 : 0;
        }
    }
    CHECK(inside >= 144);
    CHECK(inside < 160);
}

TEST_CASE("a machine that slows down is the system's fault, from that step on") {
    const contract::Contract terms = shrinking_contract();
    const contract::Check check = checked(terms, shrinking_job(10, slowed_from(9, 3)));
    CHECK(verdict_letters(check) == "........ssssssss");
    CHECK(check.verdicts.back().in_a_row == 8);
    check_golden("contract.txt", render::check_table(check, {.width = 120}));
    CHECK(verdict_letters(checked(terms, shrinking_job(10, slowed_from(1, 3)))) ==
          "ssssssssssssssss");
}

TEST_CASE("violations are in a row whatever another phase does between them") {
    const auto alternating = [](double slowdown) {
        Job job = scripted_job(1, 8, [=](Rank, int step) {
            return Turn{.rate = step % 2 == 1 ? 1e9 / slowdown : 1e9};
        });
        for (std::size_t i = 1; i < job.size(); i += 2) {
            job[i].processes[0].phase = "io";
        }
        return job;
    };
    const contract::Check check = checked(contract_from({alternating(1)}), alternating(3));
    CHECK(verdict_letters(check) == "s.s.s.s.");
    CHECK(check.summary.most_in_a_row == 4);
}

TEST_CASE("an interval that is held for a change of an actuator does not count") {
    Job job = scripted_job(1, 4, [](Rank, int) { return Turn{}; });
    const contract::Contract terms = contract_from({job});
    job[2].processes[0].end += kSecond;
    CHECK(checked(terms, job).summary.outcome == contract::Outcome::Violated);
    job[2].paths.back().category = Category::Profiler;
    const contract::Summary summary = checked(terms, job).summary;
    CHECK(summary.outcome == contract::Outcome::Kept);
    CHECK(summary.ungraded == 1);
}

TEST_CASE("one slow rank, or a slow network, is the system's fault too") {
    const contract::Contract terms = shrinking_contract();
    const contract::Check node = checked(terms, shrinking_job(10, [](Turn& turn, Rank rank, int) {
                                             turn.rate /= rank == 2 ? 3 : 1;
                                         }));
    CHECK(verdict_letters(node) == "ssssssssssssssss");
    CHECK(node.verdicts[0].observed.busiest == 2);
    const contract::Check network =
        checked(terms, shrinking_job(10, [](Turn& turn, Rank, int) { turn.wait *= 100; }));
    CHECK(verdict_letters(network) == "ssssssssssssssss");
    CHECK_THAT(render::evidence_of(network.verdicts[0]), has("waited 1.60 s, not 16"));
}

TEST_CASE("a change in any intrinsic is the application's fault, even on a slow machine") {
    const std::map<std::string, std::function<void(Turn&)>> changes{
        {"calls", [](Turn& turn) { turn.calls *= 2; }},
        {"messages", [](Turn& turn) { turn.messages *= 8; }},
        {"bytes", [](Turn& turn) { turn.bytes /= 2; }},
        {"work", [](Turn& turn) { turn.flops *= 2; }},
        {"instructions_per_flop", [](Turn& turn) { turn.instructions_per_flop = 3; }}};
    const contract::Contract terms = shrinking_contract();
    for (const auto& change : changes) {
        const auto check = checked(terms, shrinking_job(10, [&](Turn& turn, Rank, int step) {
                                       if (step == 5) {
                                           change.second(turn);
                                           turn.rate /= 3;
                                       }
                                   }));
        CHECK(verdict_letters(check) == "....a...........");
        CHECK(check.summary.outcome == Outcome::Violated);
        CHECK(render::evidence_of(check.verdicts[4]).starts_with(change.first + " "));
    }
}

TEST_CASE("a wrong projection is the model's fault, and a right one is kept") {
    const contract::Contract terms = shrinking_contract();
    const auto letters = [&](double described, const Fault& actual) {
        return verdict_letters(
            checked(projected_onto(terms, faster_by(described)), shrinking_job(10, actual)));
    };
    CHECK(letters(3, {}) == "mmmmmmmmmmmmmmmm");
    CHECK(letters(1.0 / 3, {}) == "mmmmmmmmmmmmmmmm");
    CHECK(letters(3, slowed_from(1, 1.0 / 3)) == kAllKept);
    CHECK(letters(1, slowed_from(9, 3)) == "........ssssssss");
    CHECK(letters(3, slowed_from(9, 3)) == "mmmmmmmmssssssss");
}

TEST_CASE("a time that is wrong while the promised rate is delivered is the model's fault") {
    contract::Contract terms = shrinking_contract();
    terms.stages.back().time.centroid /= 3;
    CHECK(verdict_letters(checked(terms, shrinking_job(10))) == "...............m");
}

TEST_CASE("projecting per phase is nearer than one figure of merit") {
    const contract::Contract by_phase = projected_onto(shrinking_contract(), faster_by(2));
    const Job job = shrinking_job(10, slowed_from(1, 0.5));
    const contract::Check ours = checked(by_phase, job);
    const contract::Check single = checked(with_one_figure_of_merit(by_phase), job);
    CHECK(ours.summary.mean_error < 0.05);
    CHECK(single.summary.mean_error > 0.15);
    CHECK(verdict_letters(single).ends_with("mm"));
}

TEST_CASE("a projection scales computation by the flop rate and messages by the network") {
    contract::Contract terms = contract_from(
        {scripted_job(2, 1, [](Rank, int) { return Turn{.bytes = 4'000'000, .wait = 0.01}; })});
    CHECK_THROWS_WITH(projected_onto(terms, faster_by(2)), has("no [machine]"));
    terms.machine = {"here", 1e9, 1e9, 100 * kMicrosecond};
    const contract::Stage stage =
        projected_onto(terms, {"there", 2e9, 1e8, 200 * kMicrosecond}).stages.at(0);
    // 100 ms of work and 5 of waiting for others halve; 4 ms of bytes become 40, and 1 of
    // latency 2.
    CHECK_THAT(stage.time.centroid, near(94.5e6, 1));
    CHECK_THAT(stage.waiting, near(44.5 / 94.5));
    CHECK_THAT(stage.rate.value(), near(1e8 / 0.0945, 1));
}

TEST_CASE("by CPU time, neither a shared core nor a spinning wait violates a contract") {
    const Job crowded = shrinking_job(10, [](Turn& turn, Rank, int) {
        turn.stolen = 4;
        turn.wait *= 50;
    });
    CHECK(checked(shrinking_contract(), crowded).summary.outcome == Outcome::Violated);
    const contract::Contract terms = shrinking_contract(true);
    CHECK(verdict_letters(checked(terms, crowded)) == kAllKept);
    CHECK(verdict_letters(checked(terms, shrinking_job(10, slowed_from(15, 3)))) ==
          "..............ss");
}

TEST_CASE("a long run needs few stages: one for each kind of step and level of pace") {
    const auto job = [](std::uint64_t seed, int steps, int first_rebuild) {
        Noise noise{seed};
        return scripted_job(1, steps, [&](Rank, int step) {
            const double rate = (step > 60 ? 5e8 : 1e9) * (1 + 0.03 * noise.normal());
            const bool rebuilds = step % 10 == first_rebuild;
            return Turn{.calls = rebuilds ? 900 : 100, .rate = rebuilds ? 2e8 : rate};
        });
    };
    const contract::Contract terms =
        contract_from({job(1, 100, 5), job(2, 100, 5), job(3, 100, 5)});
    REQUIRE(terms.stages.size() == 3);
    CHECK(terms.stages.back().steps == Range{61, 100});
    CHECK(verdict_letters(checked(terms, job(4, 130, 3))) == std::string(130, '.'));
}

TEST_CASE("intrinsics that differ from run to run do not violate a contract") {
    const auto job = [](std::uint64_t seed) {
        Noise noise{seed};
        return scripted_job(
            1, 40, [&](Rank, int) { return Turn{.flops = 1e8 * std::exp(0.2 * noise.normal())}; });
    };
    CHECK(verdict_letters(checked(contract_from({job(1), job(2), job(3)}), job(4))) ==
          std::string(40, '.'));
}

TEST_CASE("a lone violation fails a run only if it costs much") {
    const contract::Contract terms = shrinking_contract();
    const auto outcome = [&](int slow_step) {
        return checked(terms,
                       shrinking_job(10, [=](Turn& turn, Rank,
                                             int step) { turn.rate /= step == slow_step ? 3 : 1; }))
            .summary;
    };
    CHECK(outcome(14).violated() == 1);
    CHECK(outcome(14).outcome == Outcome::Kept);
    CHECK(outcome(1).outcome == Outcome::Violated);
}

TEST_CASE("an interval that is not whole has no grade, and leaves the run inconclusive") {
    Job job = shrinking_job(10);
    job[8].processes[0].first_index = 1;
    job[12].samples[0].counts[0] = model::kNotMeasured;
    job.pop_back();
    const contract::Check check = checked(shrinking_contract(true), job);
    CHECK(verdict_letters(check) == "..??...........?");
    CHECK(check.summary.outcome == Outcome::Inconclusive);
    CHECK_THAT(render::outcome_sentence(check), has("ranks are missing") && has("merged"));
}

TEST_CASE("a user's rules may look at the step and at each distance") {
    const std::string rules = R"(
        var step(0, 100) { set trapez early(0, 10, 0, 0); set trapez late(11, 100, 0, 0); }
        var systemDistance(0, 100) { set trapez short(0, 6, 0, 0); set trapez long(6, 100, 0, 0); }
        var contract(-1, 2) { set triangle ok(1, 1, 1); set triangle violated(0, 1, 1); }
        if (step == early) contract = ok;
        if (step == late && systemDistance == long) contract = violated;)";
    const auto grader = [](const std::string& text) {
        return contract::Grader{fuzzy::parse_rules(text, "mine")};
    };
    const contract::Contract terms = shrinking_contract();
    CHECK(verdict_letters(checked(terms, shrinking_job(10, slowed_from(5, 3)), grader(rules))) ==
          "..........ssssss");
    CHECK(verdict_letters(checked(terms, shrinking_job(10), grader(rules))) == "..........??????");
    CHECK_THROWS_WITH(grader(rules + "\nvar stepp(0, 1) { set triangle a(0, 1, 1); }\n"
                                     "if (stepp == a) contract = ok;"),
                      has("line 8: ") && has("did you mean step?"));
}
