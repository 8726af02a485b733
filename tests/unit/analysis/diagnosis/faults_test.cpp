// Each fault with scripted time, and a sound run that looks like it.

#include "analysis/render/findings.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/golden.hpp"
#include "tests/support/scripted_trace.hpp"
#include "tests/unit/analysis/diagnosis/scripted_case.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

using Turn = std::vector<Spent>;

/// Rank 1 packs for 30 ms, and rank 2 waits for it in `call`.
Snapshots late_partner(const std::string& call, Direction direction) {
    Snapshots run = scripted_steps(4, 10, [&](Rank rank, int) {
        Turn turn{{"step/work", 20}};
        if (rank == 1 || rank == 2) {
            turn.push_back({rank == 1 ? "step/pack" : "step/" + call, 30});
        }
        return turn;
    });
    add_messages(run, 2, call, direction, 1);
    return run;
}

Snapshots threads_doing(int threads, const std::function<Turn(int thread)>& script) {
    Snapshots run = scripted_steps(1, 10, [&](Rank, int) {
        Turn all;
        for (int thread = 0; thread < threads; ++thread) {
            for (Spent spent : script(thread)) {
                spent.thread = thread;
                all.push_back(spent);
            }
        }
        return all;
    });
    set_category(run, "omp barrier", Category::OpenMpWait);
    set_category(run, "lock", Category::Lock);
    return run;
}

Snapshots writing(std::int64_t calls, double bytes_each) {
    Snapshots run = scripted_steps(3, 10, [calls](Rank rank, int) {
        return rank == 0 ? Turn{{"work", 10}, {"save/write", 30, calls}} : Turn{{"work", 10}};
    });
    set_category(run, "write", Category::Io);
    for (model::Snapshot& part : run) {
        part.values.push_back(
            {part.samples[0].key, "write bytes", calls, bytes_each * static_cast<double>(calls)});
    }
    return run;
}

} // namespace

TEST_CASE("an imbalance has its cause and its onset and its victims") {
    Snapshots run = scripted_steps(
        4, 60,
        [](Rank rank, int step) {
            return Turn{{"step/forces", rank == 0 && step >= 40 ? 100 : 20}, {"step/move", 10}};
        },
        "step/MPI_Send");
    for (Rank rank = 1; rank < 4; ++rank) {
        add_messages(run, rank, "MPI_Send", Direction::Sent, 0, 20'000);
    }
    const diagnosis::Diagnosis result = diagnosed(run);
    CHECK(in_brief(result.findings) == "load-imbalance step/forces ranks 0 1260ms");
    CHECK(result.findings.at(0).summary() ==
          "From step 40 on, rank 0 spends 2.5 times the mean in 'forces'. The other ranks wait for "
          "it in 'MPI_Send' (halo.c:7). Balancing would save about 36%.");
    check_golden("findings.txt", render::diagnosis_table(result, true, {.width = 100}));
}

TEST_CASE("a costly region that is balanced is only a hotspot") {
    const diagnosis::Diagnosis result = diagnosed(scripted_steps(4, 20, [](Rank rank, int step) {
        return Turn{{"forces", 100 + ((rank + step) % 4)}, {"move", 5}};
    }));
    CHECK(result.findings.empty());
    REQUIRE(result.hotspots.size() == 1);
    CHECK(result.hotspots[0].path == diagnosis::Names{"forces"});
}

TEST_CASE("the regions in which the same rank is slow are one finding") {
    const diagnosis::Diagnosis result = diagnosed(scripted_steps(2, 10, [](Rank rank, int) {
        return Turn{{"pair", rank == 1 ? 60 : 20}, {"neighbours", rank == 1 ? 30 : 10}};
    }));
    CHECK(in_brief(result.findings) == "load-imbalance pair ranks 1 300ms");
    CHECK(result.findings.at(0).similar == std::vector<diagnosis::Names>{{"neighbours"}});
}

TEST_CASE("a straggler that moves is found though the totals are even") {
    const auto script = [](Rank rank, int step) {
        return Turn{{"work", step % 4 == rank ? 50 : 10}};
    };
    CHECK(findings_in(scripted_steps(4, 12, script)) == "load-imbalance work ranks 0-3 360ms");

    SECTION("but not if the ranks never meet") {
        Snapshots run;
        for (int step = 0; step < 12; ++step) {
            for (Rank rank = 0; rank < 4; ++rank) {
                run.push_back(snapshot_of(
                    {step, "solve", step, rank, 4},
                    {{"work", script(rank, step)[0].exclusive * kMillisecond}, {"MPI_Send", 0}}));
            }
        }
        CHECK(findings_in(run).empty());
    }
}

TEST_CASE("two regions that make up for each other cost only if the ranks meet in between") {
    const auto script = [](std::int64_t wait) {
        return [wait](Rank rank, int) {
            return Turn{
                {"a", rank == 0 ? 30 : 10}, {"b", rank == 0 ? 10 : 30}, {"MPI_Allreduce", wait}};
        };
    };
    CHECK(findings_in(scripted_steps(2, 10, script(20))) ==
          "load-imbalance a ranks 0 100ms; load-imbalance b ranks 1 100ms");
    CHECK(findings_in(scripted_steps(2, 10, script(0))).empty());
}

TEST_CASE("work that one rank does alone is named after what the others wait for") {
    CHECK(findings_in(late_partner("MPI_Recv", Direction::Received)) ==
          "late-sender step/pack ranks 1 300ms");
    CHECK(findings_in(late_partner("MPI_Ssend", Direction::Sent)) ==
          "late-receiver step/pack ranks 1 300ms");
    CHECK(findings_in(late_partner("MPI_Bcast", Direction::Received)) ==
          "late-sender step/pack ranks 1 300ms");
    CHECK(findings_in(late_partner("MPI_Allreduce", Direction::Received)) ==
          "serialization step/pack ranks 1 225ms");
}

TEST_CASE("a late sender's wait for its victim is no second finding") {
    Snapshots run = scripted_steps(2, 10, [](Rank rank, int) {
        return rank == 0 ? Turn{{"log", 30}} : Turn{{"MPI_Recv", 30}, {"solve", 40}};
    });
    add_messages(run, 1, "MPI_Recv", Direction::Received, 0);
    CHECK(findings_in(run) == "late-sender log ranks 0 300ms");
}

TEST_CASE("a server with a queue is a fault and a dispatcher that idles is none") {
    const auto farm = [](const Turn& first, const Turn& others) {
        Snapshots run =
            scripted_steps(4, 10, [&](Rank rank, int) { return rank == 0 ? first : others; });
        for (Rank rank = 1; rank < 4; ++rank) {
            add_messages(run, 0, "MPI_Recv", Direction::Received, rank);
            add_messages(run, 0, "MPI_Send", Direction::Sent, rank);
            add_messages(run, rank, "MPI_Recv", Direction::Received, 0);
        }
        return run;
    };
    CHECK(findings_in(farm({{"MPI_Recv", 0}, {"serve", 30, 3}, {"MPI_Send", 0}},
                           {{"MPI_Recv", 30}})) == "serialization serve ranks 0 200ms");
    CHECK(findings_in(farm({{"MPI_Recv", 30}, {"MPI_Send", 0}}, {{"MPI_Recv", 0}, {"task", 30}}))
              .empty());
}

TEST_CASE("a chain is inferred from the totals and seen in a trace") {
    Snapshots run = scripted_steps(3, 1, [](Rank rank, int) {
        return Turn{{"MPI_Recv", 100 * std::int64_t{rank}}, {"sweep", 100}, {"other", 30}};
    });
    CHECK(findings_in(run).empty()); // Nothing says yet that they wait for each other in turn.
    add_messages(run, 1, "MPI_Recv", Direction::Received, 0);
    add_messages(run, 2, "MPI_Recv", Direction::Received, 1);
    const diagnosis::Diagnosis inferred = diagnosed(run);
    CHECK(in_brief(inferred.findings) == "serialization sweep ranks 0-2 200ms");
    CHECK_THAT(inferred.findings.at(0).evidence.back(), has("only a trace"));

    // The trace shows that it is the other region through which the ranks go in turn.
    ScriptedTrace script{3};
    for (Rank rank = 0; rank < 3; ++rank) {
        const Nanoseconds turn = (30 + (100 * Nanoseconds{rank})) * kMillisecond;
        ScriptedThread& thread = script.rank(rank).call(0, 30 * kMillisecond, "sweep");
        if (rank > 0) {
            thread.receive(30 * kMillisecond, turn, rank - 1);
        }
        thread.call(turn, turn + (100 * kMillisecond), "other");
        if (rank < 2) {
            thread.send(turn + (100 * kMillisecond), turn + (100 * kMillisecond), rank + 1);
        }
    }
    const diagnosis::Knowledge knowledge = knowledge_from("");
    ScriptedEnvironment environment{run, knowledge};
    environment.results[ScriptedEnvironment::Kind::Trace] = [&script](const auto&) {
        return diagnosis::Results{.trace = std::make_shared<trace::Trace>(script.read()),
                                  .runs = {"traced"}};
    };
    CHECK(in_brief(diagnose(diagnosis::Catalogue{knowledge}, environment).findings) ==
          "serialization other ranks 0-2 200ms");
    CHECK(environment.performed == "profile trace ");
}

TEST_CASE("a rank that is launched early is not behind with its work") {
    const auto with_start_up = [](bool waits_in_init) {
        Snapshots run;
        for (Rank rank = 0; rank < 2; ++rank) {
            const Nanoseconds early = rank == 0 ? 100 * kMillisecond : 0;
            const Nanoseconds late = (100 * kMillisecond) - early;
            run.push_back(
                snapshot_of({0, "solve", 1, rank, 2},
                            {{"", early + kMillisecond},
                             {"MPI_Init", 200 * kMillisecond + (waits_in_init ? late : 0)},
                             {"MPI_Barrier", waits_in_init ? 0 : late},
                             {"solve", 300 * kMillisecond},
                             {"MPI_Finalize", kMillisecond}}));
        }
        return findings_in(run);
    };
    CHECK(with_start_up(true).empty());
    CHECK_THAT(with_start_up(false), has("load-imbalance"));
}

TEST_CASE("a rank that only merges the results of the others is not kept waiting") {
    const Snapshots run = scripted_steps(4, 5, [](Rank rank, int) {
        return rank == 0 ? Turn{{"MPI_Gather", 100}, {"merge", 5}}
                         : Turn{{"task", 100}, {"MPI_Gather", 0}};
    });
    CHECK(findings_in(run).empty());
}

TEST_CASE("a thread that starts the others is serial where it does not join them") {
    const Snapshots run = scripted_steps(1, 5, [](Rank, int) {
        return Turn{{"prepare", 100}, {"join", 40}, {"work", 40, 1, 1}, {"work", 40, 1, 2}};
    });
    CHECK(findings_in(run) == "serialization prepare threads 0 250ms");
}

TEST_CASE("waiting that nothing explains is reported as such") {
    const diagnosis::Diagnosis result = diagnosed(scripted_steps(4, 1, [](Rank, int) {
        return Turn{{"work", 100}, {"MPI_Allreduce", 50}};
    }));
    CHECK(result.findings.empty());
    CHECK_THAT(gaps_in(result), has("Even the busiest rank waits for 50.0 ms") && has("--trace"));
}

TEST_CASE("the size of messages tells their two faults apart from waiting") {
    const auto exchange = [](std::int64_t calls, std::int64_t bytes) {
        Snapshots run = scripted_steps(2, 10, [calls](Rank rank, int) {
            return Turn{{"work", 20}, {rank == 0 ? "halo/MPI_Send" : "halo/MPI_Recv", 30, calls}};
        });
        add_messages(run, 0, "MPI_Send", Direction::Sent, 1, bytes);
        add_messages(run, 1, "MPI_Recv", Direction::Received, 0, bytes);
        return findings_in(run, "[thresholds]\nunexplained = '100%'");
    };
    CHECK(exchange(20'000, 8) == "small-messages halo ranks 0 300ms");
    CHECK(exchange(2, 64 << 20) == "large-transfer halo ranks 0 300ms");
    CHECK(exchange(2, 8).empty());
}

TEST_CASE("I/O is the cause of the waiting that it brings") {
    CHECK(findings_in(writing(10'000, 16)) == "small-io save ranks 0 300ms");
    CHECK(findings_in(writing(2, 1e8)) == "io-bound save ranks 0 300ms");
    CHECK_THAT(gaps_in(diagnosed(late_partner("MPI_Recv", Direction::Received))),
               has("io-bound, small-io: The run has no calls of POSIX I/O."));
}

TEST_CASE("a region that slows is told from a machine that does and from work that moves") {
    const auto run = [](const std::function<Turn(int step)>& script) {
        return findings_in(scripted_steps(2, 21, [&](Rank, int step) { return script(step); }));
    };
    CHECK(run([](int step) {
              return Turn{{"search", 8 + (2 * step)}, {"rest", 20}};
          }) == "slowdown-over-time search ranks 0-1 420ms");
    CHECK(run([](int step) {
              return Turn{{"search", step > 10 ? 17 : 10}, {"rest", step > 10 ? 34 : 20}};
          }).empty());
    CHECK(run([](int step) {
              return Turn{{"search", 8 + (2 * step)}, {"rest", 60 - (2 * step)}};
          }).empty());
}

TEST_CASE("timers that take the time are a finding") {
    const auto run = [](std::int64_t calls) {
        Snapshots steps = scripted_steps(1, 10, [calls](Rank, int) {
            return Turn{{"loop", 50}, {"loop/dot", 50, calls}};
        });
        for (model::Snapshot& part : steps) {
            part.processes[0].timer_cost_outer = 40;
        }
        return findings_in(steps);
    };
    CHECK(run(1'000'000) == "profiler-overhead loop/dot ranks 0 400ms");
    CHECK(run(1'000).empty());
}

TEST_CASE("threads are compared whether or not their waits are recorded") {
    const std::string wait = GENERATE("step/omp barrier", "step", "step/sync");
    CHECK(findings_in(threads_doing(4, [&wait](int thread) {
              return Turn{{"step/work", thread == 2 ? 50 : 10}, {wait, thread == 2 ? 0 : 40}};
          })) == "load-imbalance step/work threads 2 300ms");
}

TEST_CASE("one thread's region is serial only if the others are seen to be idle") {
    const auto team = [](const std::string& last) {
        return diagnosed(threads_doing(4, [&last](int thread) {
            return Turn{{thread == 0 ? "setup" : "", 40}, {"work", 10}, {last, 0}};
        }));
    };
    CHECK(in_brief(team("omp barrier").findings) == "serialization setup threads 0 300ms");
    CHECK(team("work/more").findings.empty());
    CHECK_THAT(gaps_in(team("work/more")), has("Only one thread is seen in 'setup'"));
}

TEST_CASE("a contended lock is charged to the code that holds it") {
    CHECK(findings_in(threads_doing(4, [](int thread) {
              return Turn{{"step/think", 25},
                          {"step/lock", 10 * std::int64_t{thread}},
                          {"step/update", 10},
                          {"step/omp barrier", 30 - (10 * std::int64_t{thread})}};
          })) == "lock-contention step/update threads 0-3 300ms");
}

TEST_CASE("threads that are made anew in each step count as the same few") {
    Snapshots run = scripted_steps(1, 12, [](Rank, int step) {
        return Turn{{"step", 30}, {"work", 30, 1, (2 * step) - 1}, {"work", 10, 1, 2 * step}};
    });
    CHECK(findings_in(run) == "load-imbalance work threads 1 120ms");
}
