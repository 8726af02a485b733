// The problem solver, its control rules and experiments, and the user's own knowledge.

#include "analysis/diagnosis/design.hpp"
#include "analysis/diagnosis/live_search.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scripted_trace.hpp"
#include "tests/unit/analysis/diagnosis/scripted_case.hpp"
#include "utils/base/file.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

using Kind = diagnosis::Experiment::Kind;
using Work = std::vector<Spent>;

Snapshots net_on(Rank ranks) {
    return scripted_steps(ranks, 1, [ranks](Rank, int) {
        return Work{{"nnet/init", 8 / ranks}, {"nnet/pats", 200}, {"nnet/train", 800 / ranks}};
    });
}

struct NetDiagnosis {
    diagnosis::Diagnosis result;
    std::string performed;
};

/// With the example's knowledge, in which `from` has become `to`.
NetDiagnosis diagnose_net(const std::string& from = "plan", const std::string& to = "plan") {
    std::string text = read_file(STEPPROF_SOURCE_DIR "/examples/nnet/nnet.toml").value_or("");
    const diagnosis::Knowledge knowledge =
        knowledge_from(text.replace(text.find(from), from.size(), to));
    ScriptedEnvironment environment{net_on(4), knowledge};
    environment.results[Kind::Speedup] = [&environment](const diagnosis::Experiment& sweep) {
        diagnosis::Results results = environment.results.at(Kind::Profile)(sweep);
        results.series = {reading_of(net_on(1)), reading_of(net_on(4))};
        return results;
    };
    const diagnosis::Diagnosis result = diagnose(diagnosis::Catalogue{knowledge}, environment);
    return {result, environment.performed};
}

/// Without what lies below the diagnosis of any later hypothesis. Only methods have their marks.
std::string trace_of_first(const std::vector<diagnosis::Move>& moves, std::size_t lines) {
    std::string text;
    int hidden_below = std::numeric_limits<int>::max();
    for (const diagnosis::Move& move : moves) {
        if (move.depth <= hidden_below &&
            std::cmp_less(std::count(text.begin(), text.end(), '\n'), lines)) {
            hidden_below = move.depth > 0 && move.text.starts_with("diagnose")
                               ? move.depth
                               : std::numeric_limits<int>::max();
            text += std::string(static_cast<std::size_t>(move.depth), ' ') + move.text +
                    (move.kind == diagnosis::Move::Kind::Method && move.is_done ? " *\n" : "\n");
        }
    }
    return text;
}

Snapshots straggling(std::int64_t extra, std::int64_t common = 20) {
    return scripted_steps(2, 10, [=](Rank rank, int) {
        return Work{{"step/forces", 20 + (rank == 1 ? extra : 0)}, {"step/halo", common}};
    });
}

/// Each nanosecond of delay in a region adds so many to the run.
auto delays_with(const std::map<std::string, double>& effects) {
    return [effects](const diagnosis::Experiment& experiment) {
        diagnosis::Results results;
        for (const std::vector<Delay>& delays : diagnosis::trials_for(experiment.factors)) {
            diagnosis::Results::Trial& trial =
                results.trials.emplace_back(diagnosis::Results::Trial{kSecond, {}});
            for (const Delay& delay : delays) {
                trial.delayed[delay.region] = 10 * static_cast<double>(delay.duration);
                trial.elapsed +=
                    std::llround(effects.at(delay.region) * trial.delayed[delay.region]);
            }
        }
        return results;
    };
}

} // namespace

TEST_CASE("the neural net's goals and methods are those of the paper and share one sweep") {
    const auto [result, performed] = diagnose_net();
    CHECK(trace_of_first(result.moves, 18) == R"(diagnose(h0="fault=unspecified, component=nnet")
 Establish-Refine *
  establish(h0)
   Speedup *
    plan_speedup(h0)
     CreateSpeedup *
      apply(createSpeedup(h0))
    apply(instrumentTime(component(h0)))
    run_speedup(h0)
    assess_speedup(h0)
   TotalTime
  refine(h0)
   RefineFault
   RefineComponent *
    apply(findParts(component(h0)))
    diagnose(h1="fault=unspecified, component=init")
    diagnose(h2="fault=unspecified, component=pats")
    diagnose(h3="fault=unspecified, component=train")
)");
    CHECK(performed == "speedup profile ");
    CHECK(in_brief(result.findings) == "poor-scaling nnet/pats ranks 0-3 150ms");
}

TEST_CASE("one control rule changes the method or the sharing of experiments") {
    const NetDiagnosis by_time = diagnose_net(R"(use = "Speedup")", R"(use = "TotalTime")");
    CHECK_THAT(trace_of_first(by_time.result.moves, 6),
               has("   Speedup\n   TotalTime *\n    plan_profile(h0)"));
    CHECK_THAT(diagnose_net(R"(use = "ExtendSpeedup")", R"(use = "CreateSpeedup")").performed,
               Catch::Matchers::StartsWith("speedup speedup speedup speedup "));
}

TEST_CASE("a method that a rule forbids leaves its fault untested and says so") {
    const diagnosis::Diagnosis result =
        diagnosed(straggling(40), "[[rule]]\ngoal = 'establish'\navoid = 'balance'");
    CHECK(result.findings.empty());
    CHECK_THAT(gaps_in(result), has("load-imbalance: The control rules have not led to"));
}

TEST_CASE("knowledge that keeps the search from the run does not pass for a clean bill") {
    CHECK_THAT(gaps_in(diagnosed(straggling(40), "key = 'step/nope'")),
               has("no region 'step/nope'") && has("Nothing outside the key"));
    CHECK_THROWS_WITH(
        diagnosed(straggling(40), "[[rule]]\ngoal = 'establish'\navoid = 'TotalTime'"),
        has("leave no method"));
}

TEST_CASE("thresholds are the user's to move") {
    CHECK(findings_in(straggling(40)) == "load-imbalance step/forces ranks 1 200ms");
    CHECK(findings_in(straggling(40), "[thresholds]\nrecoverable = '30%'").empty());
}

TEST_CASE("delays keep a finding on the critical path and set one in slack aside") {
    const double effect = GENERATE(1.0, 0.0);
    const diagnosis::Knowledge knowledge = knowledge_from("");
    ScriptedEnvironment environment{straggling(40), knowledge};
    environment.results[Kind::Perturbation] = delays_with({{"forces", effect}});
    const diagnosis::Diagnosis result = diagnose(diagnosis::Catalogue{knowledge}, environment);
    REQUIRE((effect > 0 ? result.findings : result.in_slack).size() == 1);
    CHECK((effect > 0 ? result.in_slack : result.findings).empty());
}

TEST_CASE("PTOPP delays all costly regions in one design and tells their effects apart") {
    const diagnosis::Knowledge knowledge = knowledge_from("", "ptopp");
    ScriptedEnvironment environment{
        scripted_steps(1, 10,
                       [](Rank, int) {
                           return Work{{"a", 50}, {"b", 30}, {"c", 19}, {"d", 1}};
                       }),
        knowledge};
    environment.results[Kind::Perturbation] = delays_with({{"a", 1}, {"b", 0}, {"c", 0.75}});
    const diagnosis::Diagnosis result = diagnose(diagnosis::Catalogue{knowledge}, environment);
    CHECK(environment.performed == "profile perturbation ");
    std::string effects;
    for (const diagnosis::Hotspot& spot : result.hotspots) {
        effects += fmt::format("{} {:.2f} ", spot.path.back(),
                               spot.sensitivity.value_or(diagnosis::Sensitivity{-1}).estimate);
    }
    CHECK(effects == "a 1.00 b 0.00 c 0.75 ");
}

TEST_CASE("a later run confirms or rejects a finding") {
    const auto ended = [](Snapshots run) {
        for (Rank rank = 0; rank < 2; ++rank) {
            run.push_back(snapshot_of({std::ssize(run) / 2, "", 0, rank, 2}, {}));
        }
        return diagnosed(std::move(run));
    };
    const diagnosis::Diagnosis before = ended(straggling(40));
    const auto verdict = [&](Snapshots after) {
        return word_for(check_fix(before, ended(std::move(after))).at(0).verdict);
    };
    CHECK(verdict(straggling(0, 40)) == "confirmed");
    CHECK(verdict(straggling(0, 60)) == "rejected");
    CHECK(verdict(straggling(36)) == "remains");

    Snapshots shorter = straggling(0, 60);
    shorter.resize(shorter.size() / 2);
    CHECK(verdict(shorter) == "untested");
    CHECK_THAT(check_fix(before, diagnosed(straggling(0))).at(0).obstacle, has("is not complete"));
}

TEST_CASE("the user's hypotheses are conditions on a region's figures") {
    const std::string slow = "[[hypothesis]]\nname = 'slow-calls'\nregion = 'step/f*'\n";
    const std::string quiet = "[thresholds]\nwaiting = '100%'\n";
    CHECK(findings_in(straggling(40),
                      quiet + slow + "when = 'time / calls > 50 ms and share > 20%'") ==
          "slow-calls step/forces ranks 1");
    CHECK(findings_in(straggling(40),
                      quiet + slow +
                          "when = 'imbalance > 0 or rank > 5'\nrecoverable = 'self / 2'") ==
          "slow-calls step/forces ranks 1 300ms");
    CHECK(findings_in(straggling(0), slow + "when = 'time / calls > 50 ms'").empty());
    CHECK_THAT(
        gaps_in(diagnosed(straggling(0), slow + "when = 'PAPI_L2_TCM / perf::TASK-CLOCK > 1'")),
        has("Record with --counters PAPI_L2_TCM."));
}

TEST_CASE("a share is expected of another region") {
    const auto expecting = [](const std::string& region) {
        return "[[expect]]\nregion = '" + region + "'\nunder = '20%'\nof = 'step'";
    };
    CHECK(findings_in(straggling(0), expecting("halo")) ==
          "unexpected-share step/halo ranks 0-1 150ms");
    CHECK(findings_in(straggling(0, 4), expecting("halo")).empty());
    CHECK_THAT(gaps_in(diagnosed(straggling(0), expecting("hallo"))), has("Did you mean 'halo'?"));
}

TEST_CASE("a sequence is expected of a trace") {
    const std::string expectation =
        "[[expect]]\nregion = 'halo'\nfollows = 'forces'\nwithin = '5 ms'";
    CHECK_THAT(gaps_in(diagnosed(straggling(0), expectation)),
               has("unexpected-sequence: It takes a trace."));

    const Nanoseconds gap = GENERATE(4, 25);
    ScriptedTrace script{2};
    for (Rank rank = 0; rank < 2; ++rank) {
        const Nanoseconds begin = (1 + (rank == 1 ? gap : 0)) * kMillisecond;
        script.rank(rank)
            .enter(0, "step")
            .call(0, kMillisecond, "forces")
            .call(begin, begin + 1, "halo")
            .exit(begin + 1);
    }
    const diagnosis::Knowledge knowledge = knowledge_from(expectation);
    ScriptedEnvironment environment{straggling(0), knowledge};
    environment.results[Kind::Trace] = [&script](const auto&) {
        return diagnosis::Results{.trace = std::make_shared<trace::Trace>(script.read()),
                                  .runs = {"traced"}};
    };
    CHECK(in_brief(diagnose(diagnosis::Catalogue{knowledge}, environment).findings) ==
          (gap > 5 ? "unexpected-sequence step/halo ranks 1 20ms" : ""));
}

TEST_CASE("a mistake in the user's knowledge has its file and line") {
    const auto [text, message] = GENERATE(table<std::string, std::string>({
        {"serch = 'exhaustive'", "did you mean search"},
        {"search = 'sideways'", "line 1: search: 'sideways' is not known; use"},
        {"[thresholds]\nwaiting = 20", "line 2: waiting: expected a percentage"},
        {"[[rule]]\ngoal = 'establish'", "line 1: a rule has either use or avoid"},
        {"[[rule]]\ngoal = 'establish'\nuse = 'Sppedup'",
         "line 1: 'Sppedup' is not a method for establish; did you mean Speedup?"},
        {"[[rule]]\ngoal = 'refine'\nfault = 'slow'\nuse = 'RefineSteps'", "'slow' is not a fault"},
        {"[[hypothesis]]\nname = 'x'\nwhen = 'tim > 1'",
         "line 1: when: nothing known begins at 'tim > 1'"},
        {"[[hypothesis]]\nname = 'x'\nwhen = 'time'", "it has to compare something"},
        {"[[expect]]\nregion = 'a'\nfollows = 'b'", "the key within is missing"},
        {"version = 2", "this stepprof reads version 1"},
    }));
    CHECK_THROWS_WITH(diagnosed(straggling(0), text), has("own.toml: ") && has(message));
}

TEST_CASE("a live search switches on only what it tests and reports before the end") {
    const std::string policy = GENERATE("paradyn", "chaosmon");
    const diagnosis::Knowledge knowledge = knowledge_from("", policy);
    const diagnosis::Catalogue catalogue{knowledge};
    std::set<std::string> off;
    std::string seen;
    diagnosis::LiveSearch search{
        catalogue, "run", {}, [&](const auto& on, const auto& newly_off) {
            std::erase_if(off, [&on](const std::string& name) { return on.contains(name); });
            off.insert(newly_off.begin(), newly_off.end());
            seen += "[" + joined({off.begin(), off.end()}, " ") + "]";
            return true;
        }};
    // A region that is off gives its time to its caller.
    const auto recorded = [&off](std::vector<std::string> path) {
        std::erase_if(path, [&off](const std::string& name) { return off.contains(name); });
        return joined(path, "/");
    };
    std::vector<diagnosis::Finding> news;
    // Wherever the run ends, a window that lacked the cause must not put it in its caller.
    const int steps = GENERATE(range(20, 36, 3));
    const auto take = [&news](const std::vector<diagnosis::Finding>& more) {
        news.insert(news.end(), more.begin(), more.end());
    };
    for (int step = 0; step < steps; ++step) {
        analysis::Period period;
        period.snapshots = scripted_steps(2, 1, [&](Rank rank, int) {
            return Work{{recorded({"solve", "forces"}), rank == 1 ? 90 : 30},
                        {recorded({"solve", "move"}), 10},
                        {recorded({"output", "pack"}), 10}};
        });
        for (model::Snapshot& part : period.snapshots) {
            part.header.started_unix = unix_now();
            part.processes[0].first_index = part.processes[0].index = part.processes[0].step = step;
        }
        take(search.add(period));
    }
    // The first period, with its start-up, does not count towards the first window.
    CHECK(in_brief(news) == std::string{"load-imbalance solve/forces ranks 1 "} +
                                (policy == "paradyn" ? "150ms" : "180ms"));
    CHECK(seen.substr(0, 31) == (policy == "paradyn" ? "[forces move pack][output pack]" : ""));
    take(search.finish({}));
    CHECK(news.size() == 1);
}
