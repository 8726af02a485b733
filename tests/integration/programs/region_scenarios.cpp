#include "subject.hpp"

#include <array>
#include <cerrno>
#include <cstring>
#include <stdexcept>
#include <thread>

using subject::sleep_ms;

namespace {

void may_throw(bool fail) {
    STEPPROF_FUNCTION();
    STEPPROF_SCOPE("first");
    STEPPROF_SCOPE("second");
    if (fail) {
        throw std::runtime_error{"planted"};
    }
}

void recurse(int depth) {
    STEPPROF_FUNCTION();
    if (depth > 1) {
        recurse(depth - 1);
    } else {
        sleep_ms(100);
    }
}

} // namespace

/// `number` steps of a solve, of 20 ms each, between a set-up and an unlabelled end.
DEFINE_SCENARIO(steps) {
    stepprof_metadata("mesh", "coarse");
    stepprof_metadata("mesh", "256x256");
    STEPPROF_BEGIN("main");
    stepprof_dump("setup", 0);
    for (int step = 1; step <= number; ++step) {
        for (int sweep = 0; sweep < 2; ++sweep) {
            STEPPROF_SCOPE("sweep");
            STEPPROF_VALUE("residual", step - 0.5 * sweep);
            sleep_ms(10);
        }
        EXPECT(stepprof_dump("solve", step) == STEPPROF_OK);
    }
    STEPPROF_END("main");
}

/// The first half of the steps takes `number` ms in "forces", and the second half 100 ms more.
DEFINE_SCENARIO(slowing) {
    for (int step = 0; step < 4; ++step) {
        STEPPROF_BEGIN("forces");
        sleep_ms(number + (step < 2 ? 0 : 100));
        STEPPROF_END("forces");
        stepprof_dump("solve", step);
    }
    stepprof_begin(number > 0 ? "binary" : "text");
    stepprof_end(number > 0 ? "binary" : "text");
    stepprof_dump("output", 4);
}

DEFINE_SCENARIO(unwinding) {
    for (const bool fail : {true, false}) {
        try {
            may_throw(fail);
        } catch (const std::runtime_error&) {
            STEPPROF_SCOPE("handler");
        }
    }
}

DEFINE_SCENARIO(recursion) {
    recurse(number);
}

DEFINE_SCENARIO(changing_names) {
    std::array<char, 8> buffer{};
    for (const char* name : {"one", "two", "one"}) {
        std::strncpy(buffer.data(), name, buffer.size() - 1);
        stepprof_begin(buffer.data());
        {
            STEPPROF_SCOPE(buffer.data());
            STEPPROF_BEGIN(name);
            STEPPROF_END(name);
        }
        stepprof_end(name);
    }
}

DEFINE_SCENARIO(odd_names) {
    const std::string huge(10'000, 'x');
    for (const std::string& name :
         {huge + "a", huge + "b", std::string{"größe, \"a\"\n"}, std::string{}}) {
        stepprof_begin(name.c_str());
        stepprof_end(name.c_str());
    }
    stepprof_begin(nullptr);
    stepprof_end(nullptr);
    stepprof_metadata(nullptr, nullptr);
    EXPECT(stepprof_dump(nullptr, 0) == STEPPROF_OK);
}

DEFINE_SCENARIO(crossed) {
    for (int round = 0; round < 3; ++round) {
        STEPPROF_BEGIN("a");
        STEPPROF_BEGIN("b");
        STEPPROF_END("a");
        STEPPROF_END("b");
    }
    STEPPROF_SCOPE("c");
}

DEFINE_SCENARIO(query) {
    stepprof_figures figures;
    EXPECT(stepprof_query("work", &figures) == STEPPROF_ERROR_NOT_FOUND && figures.calls == 0);
    STEPPROF_SCOPE("open");
    for (int step = 0; step < 3; ++step) {
        {
            STEPPROF_SCOPE("work");
            sleep_ms(10);
        }
        stepprof_dump("solve", step);
    }
    std::thread{[] { STEPPROF_SCOPE("work"); }}.join();

    EXPECT(stepprof_query("open", &figures) == STEPPROF_OK && figures.calls == 1);
    const auto below = figures.inclusive_ns - figures.exclusive_ns;
    EXPECT(stepprof_query("work", &figures) == STEPPROF_OK && figures.calls == 3);
    EXPECT(figures.inclusive_ns == below);
    std::printf("%lld", static_cast<long long>(below));
}

DEFINE_SCENARIO(keeps_errno) {
    errno = EDOM;
    STEPPROF_BEGIN("first event");
    STEPPROF_END("not open");
    STEPPROF_VALUE("v", 1);
    stepprof_dump("solve", 0);
    stepprof_flush();
    STEPPROF_END("first event");
    EXPECT(errno == EDOM);
}

DEFINE_SCENARIO(nothing) {}

/// Ends "step" in each of the three ways, in turn.
DEFINE_SCENARIO(undumped) {
    const auto sweeps = [] {
        for (int sweep = 0; sweep < 2; ++sweep) {
            STEPPROF_SCOPE("sweep");
        }
    };
    for (int step = 0; step < number; ++step) {
        if (step % 3 == 0) {
            STEPPROF_SCOPE("step");
            sweeps();
        } else {
            STEPPROF_BEGIN("step");
            sweeps();
            if (step % 3 == 1) {
                STEPPROF_END("step");
            } else {
                stepprof_end("step");
            }
        }
    }
}
