// Cuts a thread of another process millions of times, and checks that every cut adds up.
//
// Memory ordering cannot be scripted, so this has a control: the same run with the reader told that
// the thread fences its own events, which it does not. That takes membarrier() out, and has to
// fail.

#include "dump/arena/cut.hpp"
#include "dump/arena/thread_list.hpp"
#include "libprof/core/usual_path.hpp"

#include <csignal>
#include <iostream>

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

using namespace stepprof;

/// Moves on with each look, without the delay of a real clock, so that events come as densely as
/// they can.
struct CountingTime final : runtime::TimeSource {
    [[nodiscard]] Nanoseconds now() const noexcept override { return ++time; }
    mutable Nanoseconds time = 0;
};

[[noreturn]] void record_for_ever(runtime::Recorder& recorder, const CountingTime& clock) {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    arena::register_for_barriers();
    // Stores that miss the cache hold up those behind them, which widens the window.
    std::vector<char> far(std::size_t{256} << 20U);
    constexpr arena::NameId region{2};
    for (std::size_t at = 0;;) {
        for (int miss = 0; miss < 8; ++miss) {
            at = (at * 6364136223846793005U + 1442695040888963407U);
            static_cast<volatile char&>(far[at >> 36U]) = 1;
        }
        if (!recorder.try_begin(region, clock)) {
            recorder.begin(region);
        }
        if (!recorder.try_end(runtime::token_of(region), clock)) {
            recorder.end(region);
        }
    }
}

/// How many of the cuts made within `duration` do not add up. Stops at `enough` of them.
long bad_cuts(bool with_barrier, Nanoseconds duration, long enough) {
    arena::Heap heap;
    heap.header().fenced = with_barrier ? 0 : 1;
    const CountingTime clock;
    runtime::Recorder recorder{heap, clock, {}};
    arena::ThreadList{heap}.add(recorder.tree().slot());
    const pid_t child = fork();
    if (child == 0) {
        record_for_ever(recorder, clock);
    }

    long cuts = 0;
    long bad = 0;
    std::array<Nanoseconds, 3> exclusive{};
    for (const Nanoseconds end = monotonic_now() + duration; monotonic_now() < end && bad < enough;
         ++cuts) {
        arena::raise_cut(heap.header(), heap.header().epoch, {});
        const arena::Cut cut = arena::read_cut(heap.view(), heap.header().epoch, kSecond);
        const arena::ThreadCut& thread = cut.threads.front();
        for (const arena::NodeReading& node : thread.nodes) {
            exclusive.at(node.index) = node.exclusive;
        }
        const bool taken = thread.thread.outcome == arena::Outcome::Taken;
        bad += taken && exclusive[0] + exclusive[2] != thread.thread.last_event ? 1 : 0;
    }
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
    std::cout << (with_barrier ? "with" : "without") << " membarrier: " << bad << " bad in " << cuts
              << " cuts\n";
    return bad;
}

} // namespace

int main() {
    try {
        const bool holds = bad_cuts(true, 30 * kSecond, 1) == 0;
        const bool control_fails = bad_cuts(false, 60 * kSecond, 10) > 0;
        if (!control_fails) {
            std::cout
                << "The control found nothing, so this machine has not tested the ordering.\n";
        }
        return holds && control_fails ? 0 : 1;
    } catch (const std::exception& error) {
        std::cerr << error.what() << '\n';
        return 2;
    }
}
