#include "subject.hpp"

#include <array>
#include <cerrno>
#include <csetjmp>
#include <cstring>
#include <fstream>
#include <locale>
#include <stdexcept>
#include <thread>

#include <dlfcn.h>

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

/// 20 steps, of which those from `number` on take 200 ms.
DEFINE_SCENARIO(slower_from) {
    for (int step = 0; step < 20; ++step) {
        STEPPROF_BEGIN("forces");
        sleep_ms(step < number ? 1 : 200);
        STEPPROF_END("forces");
        stepprof_dump("solve", step);
    }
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

DEFINE_SCENARIO(jumps_past_an_end) {
    static std::jmp_buf back;
    STEPPROF_BEGIN("outer");
    if (setjmp(back) == 0) { // NOLINT(modernize-avoid-setjmp-longjmp)
        STEPPROF_BEGIN("skipped");
        std::longjmp(back, 1); // NOLINT(modernize-avoid-setjmp-longjmp)
    }
    STEPPROF_END("outer");
    STEPPROF_SCOPE("after");
}

/// `number` levels of f and g in turn, round a sleep and a dump.
DEFINE_SCENARIO(mutual_recursion) {
    for (int level = 0; level < number; ++level) {
        stepprof_begin(level % 2 == 0 ? "f" : "g");
    }
    sleep_ms(50);
    stepprof_dump("inside", 0);
    sleep_ms(50);
    for (int level = number - 1; level >= 0; --level) {
        stepprof_end(level % 2 == 0 ? "f" : "g");
    }
}

DEFINE_SCENARIO(many_names) {
    for (int i = 0; i < number; ++i) {
        const std::string name = "name " + std::to_string(i);
        STEPPROF_SCOPE(name.c_str());
    }
}

DEFINE_SCENARIO(much_metadata) {
    for (int i = 0; i < number; ++i) {
        stepprof_metadata(("key " + std::to_string(i)).c_str(), std::to_string(i).c_str());
    }
}

/// Uses each line of the file "names", with \n for a line break, wherever a text can go.
DEFINE_SCENARIO(given_names) {
    std::ifstream names{"names"};
    int step = 0;
    for (std::string name; std::getline(names, name); ++step) {
        if (const auto mark = name.find("\\n"); mark != std::string::npos) {
            name.replace(mark, 2, "\n");
        }
        STEPPROF_SCOPE(name.c_str());
        stepprof_end(("never begun " + name).c_str());
        stepprof_value(name.c_str(), 0.5);
        stepprof_metadata(name.c_str(), name.c_str());
        stepprof_dump(name.c_str(), step);
    }
}

/// Prints 0.5 as the environment's locale writes it.
DEFINE_SCENARIO(localised) {
    std::locale::global(std::locale{""});
    STEPPROF_SCOPE("work");
    STEPPROF_VALUE("half", 1234.5);
    sleep_ms(30);
    stepprof_dump("solve", 1234567);
    std::printf("%.1f", 0.5);
}

DEFINE_SCENARIO(plugin) {
    for (const char* file : {"libplugin-one.so", "libplugin-two.so"}) {
        void* plugin = dlopen(file, RTLD_NOW);
        EXPECT(plugin != nullptr);
        reinterpret_cast<void (*)()>(dlsym(plugin, "plugin_work"))();
        dlclose(plugin);
        EXPECT(dlopen(file, RTLD_NOW | RTLD_NOLOAD) == nullptr);
    }
    stepprof_dump("unloaded", 0);
}
