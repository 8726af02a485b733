// Writes a run whose trace has known times. Sends are at line 10 of solver.c, and receives at 20.
//
//   scripted-run DIR ncpu              Rank 0 works alone for 1 s, and then four ranks do.
//   scripted-run DIR late              Rank 1 waits from 0 on for a message that rank 0 sends at
//                                      100 ms. It has it at 110 ms, and both work until 200 ms.
//   scripted-run DIR ring RANKS LAPS   In each lap of 1 ms a rank works for 0.6 ms (rank 0 for
//   0.7),
//                                      sends to the next, and waits for the one before.

#include "tests/support/scripted_trace.hpp"

#include <iostream>

namespace {

using namespace stepprof;
using test::ScriptedTrace;

constexpr int kSendLine = 10;
constexpr int kReceiveLine = 20;

void ncpu(ScriptedTrace& script) {
    script.rank(0).call(0, kSecond, "serial");
    for (Rank rank = 0; rank < 4; ++rank) {
        script.rank(rank).collective(rank == 0 ? kSecond : 0, kSecond, "MPI_Barrier");
        script.rank(rank).call(kSecond, 2 * kSecond, "parallel");
    }
}

void late(ScriptedTrace& script) {
    const auto at = [](int milliseconds) { return milliseconds * kMillisecond; };
    script.rank(0).call(0, at(100), "</script><img src=x onerror=alert(1)>{{nonce}}");
    script.rank(0).at_line(kSendLine).send(at(100), at(100), 1, 7).call(at(100), at(200), "work");
    script.rank(1).at_line(kReceiveLine).receive(0, at(110), 0, 7).call(at(110), at(200), "work");
}

void ring(ScriptedTrace& script, Rank ranks, int laps) {
    constexpr int laps_per_file = 500;
    for (Rank rank = 0; rank < ranks; ++rank) {
        test::ScriptedThread& thread = script.rank(rank);
        for (int lap = 0; lap < laps; ++lap) {
            const Nanoseconds start = lap * kMillisecond;
            const Nanoseconds ready = start + (rank == 0 ? 7 : 6) * kMillisecond / 10;
            if (lap > 0 && lap % laps_per_file == 0) {
                thread.cut(start);
            }
            thread.call(start, ready, "work");
            thread.at_line(kSendLine).send(ready, ready, (rank + 1) % ranks);
            thread.at_line(kReceiveLine);
            thread.receive(ready, start + kMillisecond, (rank + ranks - 1) % ranks);
        }
    }
}

} // namespace

int main(int count, char** values) {
    try {
        const std::vector<std::string> arguments{values + 1, values + count};
        const std::string& scenario = arguments.at(1);
        const Rank ranks = scenario == "ring"   ? std::stoi(arguments.at(2))
                           : scenario == "late" ? 2
                                                : 4;
        ScriptedTrace script{ranks};
        if (scenario == "ring") {
            ring(script, ranks, std::stoi(arguments.at(3)));
        } else {
            (scenario == "late" ? late : ncpu)(script);
        }
        script.write();
        std::filesystem::copy(script.directory.path(), arguments.at(0),
                              std::filesystem::copy_options::recursive);
    } catch (const std::exception& error) {
        std::cerr << "scripted-run: " << error.what() << '\n';
        return 1;
    }
}
