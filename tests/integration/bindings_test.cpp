// TAU's macros, the Fortran module and Python's regions.

#include "tests/support/shell.hpp"
#include "utils/base/tau_metrics.hpp"
#include "utils/base/text.hpp"

using namespace stepprof::test;

namespace {

struct Bindings : Shell {
    /// Runs a program that should have nothing to warn of into the directory "run".
    std::string quietly(const std::string& command) const { // NOLINT(modernize-use-nodiscard)
        const Result result = run("STEPPROF_OUTPUT=run " + command);
        INFO(result.err);
        CHECK(result.err.empty());
        return result.out;
    }

    void python(const std::string& scenario) const {
        quietly("PYTHONPATH=$SOURCE/utils/python $PYTHON -B -W error "
                "$SOURCE/tests/integration/programs/regions.py " +
                scenario);
    }

    void install() {
        run("cmake --install $BUILD --prefix \"$PWD/first\" && mv first moved");
        prelude = "export CMAKE_PREFIX_PATH=$PWD/moved "
                  "PKG_CONFIG_PATH=$(dirname \"$(find \"$PWD/moved\" -name stepprof.pc)\"); ";
    }

    /// The count and sum of each value.
    [[nodiscard]] Json values() const {
        Json result = Json::object();
        const Json report = json("report run");
        for (const Json& value : report.at("values")) {
            result[value.at("name").get<std::string>()] = {value.at("count"), value.at("sum")};
        }
        return result;
    }

    /// As in "solve@1 solve@2".
    [[nodiscard]] std::string dumps() const {
        std::vector<std::string> labels;
        for (const Json& interval : json_lines(run("stepprof watch run --format json").out)) {
            if (const Json& phase = interval.at("phase"); !phase.is_null()) {
                labels.push_back(phase.get<std::string>() + "@" + interval.at("step").dump());
            }
        }
        return stepprof::joined(labels, " ");
    }

    [[nodiscard]] Json metadata() const { return json("info run").at("metadata"); }
};

constexpr const char* kRelaxationCalls =
    "main=1 main/relax=5 main/relax/sweep double (vector&)=1000";
constexpr const char* kOrbitCalls = "advance=4 advance/gravity=1000";

} // namespace

TEST_CASE_METHOD(Bindings, "TAU's timers join name and type and can be read") {
    const std::string out = quietly(GENERATE("tau-c timers", "tau-cxx timers"));
    CHECK(calls() == "main() int (void)=1 main() int (void)/global=1 main() int (void)/inner=4 "
                     "main() int (void)/inner/leaf()=3 renamed unseen=1");
    const Json inner = rows("report run").at("main() int (void)/inner");
    CHECK(out == "4 " + inner.at("inclusive_ns").dump() + " " + inner.at("exclusive_ns").dump() +
                     " TIME\n");
}

TEST_CASE_METHOD(Bindings, "TAU's dynamic timers are numbered as in TAU") {
    quietly(GENERATE("tau-c dynamic", "tau-cxx dynamic"));
    CHECK(calls() == "block [1] t=1 block [2] t=1 "
                     "step[0]=1 step[0]/auto[1] t=1 step[0]/first=1 step[0]/first (static)=1 "
                     "step[1]=1 step[1]/auto[2] t=1 step[1]/first (static)=1 step[1]/second=1");
}

TEST_CASE_METHOD(Bindings, "TAU's phases are regions") {
    quietly(GENERATE("tau-c phases", "tau-cxx phases"));
    CHECK(calls() == "all=1 all/early=1 all/early/leaf()=1 all/end=1 all/end/global phase=1 "
                     "all/end/global phase/auto[1]=1 all/io=2 all/io/write=2 all/late=1 "
                     "all/late/leaf()=1 all/turn[0]=1 all/turn[1]=1");
}

TEST_CASE_METHOD(Bindings, "TAU's events are values and may have a context") {
    quietly(GENERATE("tau-c events", "tau-cxx events"));
    CHECK(values() == Json{{"size", {2, 5.5}},
                           {"length", {1, 7}},
                           {"bytes", {5, 1211}},
                           {"bytes : a t", {1, 10}},
                           {"bytes : a t => b", {2, 200}}});
    CHECK(metadata() == Json{{"mesh", "8x8"}, {"dt_|_3", "0.1"}, {"solver : a t => b", "cg"}});
}

TEST_CASE_METHOD(Bindings, "TAU's dumps and snapshots end intervals") {
    quietly("tau-c dumps");
    CHECK(dumps() == "purged@0 dump@0 setup@0 dump@1 setup@1 half@0 solve@40");
    CHECK(calls("--phase dump") == "leaf()=2");
}

TEST_CASE_METHOD(Bindings, "a TAU timer is recorded if it was enabled at its start") {
    quietly("tau-c switches");
    CHECK(calls() == "after=1 after/leaf()=1 before=1 during=1");
    CHECK(json("info run").at("open_regions").empty());
}

TEST_CASE_METHOD(Bindings, "TAU's groups are switched by bits and by name") {
    quietly("tau-c groups");
    CHECK(calls() == "1=1 1/mesh=1 2=1 2/io=1 4=1 4/io=1 4/mesh=1 mesh=1");
}

TEST_CASE_METHOD(Bindings, "threads share TAU's timers and count their own iterations") {
    CHECK(quietly("tau-c threads") == "nodes 0 7, threads 0 10\n");
    CHECK(calls() == "leaf()=4000 step[0]=4 work=4000");
    CHECK(json("info run").at("ranks") == 1);
}

TEST_CASE_METHOD(Bindings, "TAU's timers are counted at any depth") {
    CHECK(lines_in(run("STEPPROF_OUTPUT=run tau-c deep").err) == 1);
    CHECK(calls("--flat") == "leaf()=1 recurse=5000");
    CHECK(run("stepprof export run --to folded -o stacks && grep -c ^leaf stacks").out == "1\n");
}

TEST_CASE_METHOD(Bindings, "each misuse of TAU's macros gets one warning") {
    const Result result = run("STEPPROF_OUTPUT=run tau-c mistakes");
    CHECK(result.out == "kept\n");
    CHECK(lines_in(result.err) == 4);
    CHECK_THAT(result.err, has("no timer is open") && has("'stranger'") && has("'inner'") &&
                               has("TAU_TRACK_MEMORY_HERE has no effect"));
    CHECK(calls() == "leaf()=1 outer=1 outer/inner=1");
}

TEST_CASE_METHOD(Bindings, "TAU_PROFILE_EXIT ends the open timers") {
    quietly("tau-c leaving");
    CHECK(calls() == "leaf()=1 main=1 main/solve=1");
}

TEST_CASE_METHOD(Bindings, "TAU's macros work with strings and templates and exceptions") {
    quietly("tau-classes");
    CHECK(calls() == "construct=1 destroy=1 solve=1 solve/fail()=1 solve/fail()/native=1 "
                     "solve/fill() Grid<double> void=1 solve/fill() Grid<int> void=1 "
                     "solve/solve [1]=1");
    CHECK(values() == Json{{"solve length", {1, 5}}});
    CHECK(metadata() == Json{{"solve", "solved"}});
    CHECK(dumps() == "solve@0");
}

TEST_CASE_METHOD(Bindings,
                 "PROFILEDIR and TAU_METRICS count where stepprof's variables are unset") {
    CHECK(run("mkdir run && PROFILEDIR=run TAU_METRICS=TIME tau-relaxation").err.empty());
    CHECK(calls() == kRelaxationCalls);

    const std::string variables = "PROFILEDIR=theirs TAU_METRICS=TIME:PAPI_NATIVE_THEIRS ";
    run(variables + "tau-c leaving");
    CHECK(rows("report theirs").at("main").at("counters") == Json{{"THEIRS", nullptr}});
    run(variables + "STEPPROF_OUTPUT=ours STEPPROF_COUNTERS=OURS tau-c leaving");
    CHECK(rows("report ours").at("main").at("counters") == Json{{"OURS", nullptr}});
}

TEST_CASE_METHOD(Bindings, "a program may set PROFILEDIR itself") {
    run("PROFILEDIR=outer tau-c setting");
    CHECK(calls() == "leaf()=1");
}

TEST_CASE("TAU_METRICS is split as TAU splits it") {
    const auto counters = [](const char* metrics) {
        return stepprof::joined(stepprof::counters_in_tau_metrics(metrics), " ");
    };
    CHECK(counters("").empty());
    CHECK(counters("TIME:PAPI_FP_INS:GET_TIME_OF_DAY:PAPI_L1_DCM:") == "PAPI_FP_INS PAPI_L1_DCM");
    CHECK(counters("time, PAPI_NATIVE_UOPS:ANY|PAPI_TOT_CYC") == "UOPS:ANY PAPI_TOT_CYC");
    CHECK(counters("LINUX_TIMERS:PAPI_NATIVE_UOPS\\:ANY:perf::CYCLES") == "UOPS:ANY perf::CYCLES");
}

TEST_CASE_METHOD(Bindings, "the TAU example builds from an installation") {
    install();
    const std::string compile = "c++ -o app $SOURCE/examples/tau/relaxation.cpp ";
    SECTION("through pkg-config") {
        CHECK_THAT(attempt(compile + "-E $(pkg-config --cflags stepprof)").err, has("TAU.h"));
        run(compile + "$(pkg-config --cflags --libs stepprof-tau)");
    }
    SECTION("through CMake") {
        run("cmake -S $SOURCE/examples/tau -B . && cmake --build . && mv relaxation app");
    }
    CHECK(quietly("./app") == "middle = 0.526\n");
    CHECK(calls() == kRelaxationCalls);
    CHECK(dumps() == "solve@0 solve@1 solve@2 solve@3 solve@4");
}

TEST_CASE_METHOD(Bindings, "STEPPROF_DISABLE leaves no trace of TAU's macros") {
    run("cc -Wall -Wextra -Werror -DSTEPPROF_DISABLE -I $SOURCE/include/stepprof/tau -pthread -o "
        "app "
        "$SOURCE/tests/integration/programs/tau_macros.c");
    CHECK(run("./app phases && ls -A").out == "app\n");
}

TEST_CASE_METHOD(Bindings, "the Fortran example builds from an installation") {
    install();
    run(GENERATE("cmake -S $SOURCE/examples/fortran -B . && cmake --build .",
                 "cp $SOURCE/examples/fortran/* . && make"));
    CHECK(quietly("./wave") == "amplitude = 0.924\n"); // cos(pi / 8)
    CHECK(calls() == "advance=500 advance/accelerate=500");
    CHECK(dumps() == "solve@100 solve@200 solve@300 solve@400 solve@500");
}

TEST_CASE_METHOD(Bindings, "the Fortran module trims texts and takes each kind of number") {
    const std::string defaults = GENERATE("", "-fdefault-integer-8 -fdefault-real-8");
    run("gfortran -std=f2008 -Wall -Wextra -Werror -fcheck=all -fopenmp " + defaults +
        " $SOURCE/include/stepprof/stepprof.f90 $SOURCE/tests/integration/programs/kinds.f90 "
        "$BUILD/lib*/libstepprof.so -Wl,-rpath,$(dirname $BUILD/lib*/libstepprof.so)");
    CHECK(quietly("./a.out") == "TTFT\n");
    CHECK(calls() == "outer=1 outer/two words=1000 outer/" + std::string(255, 'x') + "=1 outer/" +
                         std::string(256, 'x') + "=1");
    CHECK(values() == Json{{"outer", {4, 8589934593.75}}});
    CHECK(metadata() ==
          Json{{"text", "outer"}, {"small", "12"}, {"large", "-9223372036854775807"}});
    CHECK(dumps() == "outer@1 late@1099511627776");
}

TEST_CASE_METHOD(Bindings, "Python's regions end with their blocks and need no pandas") {
    python("functions");
    CHECK(calls() == "fail=1 fail/inner=1 größe=1 größe/größe=1 größe/größe/Solver.step=1 "
                     "größe/größe/Solver.step/leaf=1 leaf=1");
    CHECK(values() == Json{{"residual", {2, 2.5}}});
    CHECK(metadata() == Json{{"cells", "64"}});
    CHECK(dumps() == "solve@1099511627776");
    CHECK(json("info run").at("state") == "complete");
}

TEST_CASE_METHOD(Bindings, "Python's threads have their own trees") {
    python("threads");
    CHECK(calls() == "main=1 work=4 work/leaf=400");
}

TEST_CASE_METHOD(Bindings, "a generator is timed only while it runs") {
    python("generators");
    CHECK(calls() == "abandon=1 abandon/echo=2 abandon/echo/held=2 echo=3 echo/held=3 "
                     "echo/held/leaf=1 leaf=1");
    CHECK(values() == Json{{"sent", {1, 5}}});
}

TEST_CASE_METHOD(Bindings, "coroutines that take turns stay out of each other's regions") {
    python("coroutines");
    CHECK(calls() == "cancelled=2 stream=7 task=4 task/wait=4 task/wait/held=4 task/wait/leaf=2");
}

TEST_CASE_METHOD(Bindings, "wrong arguments in Python raise and record nothing") {
    python("mistakes");
    CHECK(run("ls -A").out.empty());
}

TEST_CASE_METHOD(Bindings, "the Python example finds the library or says how it would") {
    install();
    prelude += "unset LD_LIBRARY_PATH; library=$(find \"$PWD/moved\" -name libstepprof.so.1); "
               "orbit=\"$PYTHON -B $SOURCE/examples/python/orbit.py\"; "
               "export PYTHONPATH=$SOURCE/utils/python; ";
    for (const char* place : {"PYTHONPATH=moved/share/stepprof/python PATH=/usr/bin:/bin",
                              "PATH=moved/bin:/usr/bin:/bin", "STEPPROF_LIBRARY=$library",
                              "LD_LIBRARY_PATH=${library%/*} PATH=/usr/bin:/bin"}) {
        CAPTURE(place);
        CHECK(quietly(place + std::string{" $orbit"}) == "x = 1.000\n");
        CHECK(calls() == kOrbitCalls);
        run("rm -r run");
    }
    CHECK_THAT(attempt("STEPPROF_LIBRARY=/absent.so $orbit").err,
               has("Error: cannot load stepprof's library (/absent.so: ") &&
                   has("correct STEPPROF_LIBRARY"));
}

TEST_CASE_METHOD(Bindings, "Python shares the library that the process has loaded") {
    install();
    here.write("mixed.py", "import ctypes, sys, stepprof\n"
                           "native = ctypes.CDLL(sys.argv[1])\n"
                           "with stepprof.region('python'):\n"
                           "    native.stepprof_begin(b'native')\n"
                           "    native.stepprof_end(b'native')\n");
    quietly("PYTHONPATH=moved/share/stepprof/python $PYTHON mixed.py $BUILD/lib*/libstepprof.so");
    CHECK(calls() == "python=1 python/native=1");
}

TEST_CASE_METHOD(Bindings, "the Python example of the bindings page works") {
    run("sed -n '/^```python/,/^```$/p' $SOURCE/docs/bindings.md | grep -v '^```' > page.py");
    quietly("PYTHONPATH=$SOURCE/utils/python $PYTHON -B page.py");
    CHECK(calls() == "advance=3 advance/halo=3");
    CHECK(dumps() == "solve@0 solve@1 solve@2");
}
