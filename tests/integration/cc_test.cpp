// `stepprof cc` with the real compilers, on the sources in unedited/ and examples/unedited/.

#include "tests/support/shell.hpp"
#include "utils/base/filter.hpp"
#include "utils/base/function_names.hpp"

using namespace stepprof::test;

namespace {

class Compiling : public Shell {
public:
    Compiling() { run("cp $SOURCE/tests/integration/unedited/* $SOURCE/examples/unedited/* ."); }

    /// Requires that nothing is said.
    void cc(const std::string& arguments) const {
        const Result result = run("stepprof cc " + arguments);
        INFO(result.out << result.err);
        REQUIRE((result.out + result.err).empty());
    }

    /// Records it into a new "run", and returns its output.
    [[nodiscard]] std::string launch(const std::string& command = "./a.out") const {
        const Result result = run("rm -rf run && STEPPROF_OUTPUT=run " + command);
        CHECK(result.err.empty());
        return result.out;
    }

    /// The calls of each function, with all the instances of a template under one name.
    [[nodiscard]] std::map<std::string, int> generic_calls() const {
        std::map<std::string, int> counts;
        for (const auto& [name, row] : rows("report run --flat")) {
            if (!name.empty()) {
                counts[stepprof::without_template_arguments(stepprof::without_signature(name))] +=
                    row.at("calls").get<int>();
            }
        }
        return counts;
    }

    static constexpr const char* kLengthOutput = "28 0\n";
    static constexpr const char* kLengthCalls =
        "main=1 main/dot_product=1 main/dot_product/dot=3 main/dot_product_with_itself=1 "
        "main/dot_product_with_itself/dot_product=1 main/dot_product_with_itself/dot_product/dot=3";
    static constexpr const char* kLengthCallsWithoutDot =
        "main=1 main/dot_product=1 main/dot_product_with_itself=1 "
        "main/dot_product_with_itself/dot_product=1";
};

} // namespace

TEST_CASE_METHOD(Compiling, "an unedited Fortran solver gives exact counts and the same result") {
    const std::string plain = run("gfortran -O2 rod.f90 && ./a.out").out;
    CHECK_THAT(plain, has("PASSED"));
    cc("-- gfortran -O2 rod.f90");
    CHECK(launch() == plain);
    CHECK(calls("--flat") == "MAIN__=1 advance=50 check=1 main=1 rod_grid::curvature=5000 "
                             "rod_grid::mode=200 rod_solver::solve=1 warm_up=1");
    CHECK_THAT(calls(), has("main/MAIN__/rod_solver::solve/advance/rod_grid::curvature=5000"));
}

TEST_CASE_METHOD(Compiling, "an unedited C++ solver gives exact counts and the same result") {
    const std::string compiler = GENERATE("g++", "clang++-14");
    CAPTURE(compiler);
    const std::string plain = run("STEPPROF_ENABLE=0 wave 3 100").out;
    CHECK_THAT(plain, has("PASSED"));
    cc("-- " + compiler + " -std=c++20 -O2 wave.cpp");
    CHECK(launch("./a.out 3 100") == plain);
    auto counts = generic_calls();
    CHECK(counts["wave::advance"] == 3);
    CHECK(counts["wave::mode"] == 2 * 100);
    CHECK(counts["fields::Field::assign"] == 1 + 3 * 2);
    CHECK(counts["fields::Field::at"] == (1 + 3 * 2) * 100);
    CHECK(counts["fields::Field::operator[]"] == (1 + 3 * 6) * 100 + 1);
    for (const auto& [name, count] : counts) {
        CHECK((name.starts_with("fields::") || name.starts_with("wave::") ||
               name.starts_with("main")));
    }

    // A name from a report, however long, excludes just that function.
    Json names;
    for (const auto& [name, row] : rows("report run --flat")) {
        if (name.find("::") != std::string::npos && !name.starts_with("wave::advance") &&
            name.find("::assign<") == std::string::npos) {
            names.push_back(stepprof::literal_pattern(name));
        }
    }
    here.write("rules.toml", "[exclude]\nname = " + names.dump() + "\n");
    cc("--select rules.toml -- " + compiler + " -std=c++20 -O2 wave.cpp");
    CHECK(launch("./a.out 3 100") == plain);
    CHECK(generic_calls() == std::map<std::string, int>{
                                 {"fields::Field::assign", 7}, {"main", 1}, {"wave::advance", 3}});
}

TEST_CASE_METHOD(Compiling, "instrumented objects link with no flag, as PIE or not") {
    const std::string compiler = GENERATE("gcc", "clang-14");
    CAPTURE(compiler);
    cc("-- " + compiler + " -O2 -fPIE -Wall -Wextra -Werror -c length.c vectors.c");
    for (const char* kind : {" -pie", " -no-pie"}) {
        run(compiler + kind + " length.o vectors.o");
        CHECK(launch() == kLengthOutput);
        CHECK(calls() == kLengthCalls);
    }
    CHECK_THAT(run("nm -l a.out | grep -w dot").out, has("vectors.c:4"));
}

TEST_CASE_METHOD(Compiling, "cc works through the wrappers of MPI") {
    if (attempt("command -v mpicc.openmpi && command -v mpicc.mpich").status != 0) {
        SKIP_TEST("Open MPI or MPICH is not installed");
    }
    const std::string compiler = GENERATE("mpicc.openmpi", "mpicc.mpich -cc=clang-14");
    CAPTURE(compiler);
    cc("-- " + compiler + " -O2 -c vectors.c");
    cc("-- " + compiler + " -O2 length.c vectors.o");
    CHECK(launch() == kLengthOutput);
    CHECK(calls() == kLengthCalls);
}

TEST_CASE_METHOD(Compiling, "a CMake launcher alone instruments C and Fortran") {
    run("launcher='stepprof;cc;--exclude-name;dot,rod_grid::mode;--' && "
        "CC=gcc FC=gfortran cmake -S $SOURCE/tests/integration/unedited -B build "
        "-DCMAKE_BUILD_TYPE=Release -DCMAKE_C_COMPILER_LAUNCHER=$launcher "
        "-DCMAKE_Fortran_COMPILER_LAUNCHER=$launcher && cmake --build build");
    CHECK(launch("build/length") == kLengthOutput);
    CHECK(calls() == kLengthCallsWithoutDot);
    CHECK_THAT(launch("build/rod"), has("PASSED"));
    CHECK_THAT(calls("--flat"), has("rod_grid::curvature=5000") && !has("mode"));
    CHECK_THAT(run("cmake --build build").out, !has("Building"));
}

TEST_CASE_METHOD(Compiling, "the functions of a shared library have their names") {
    cc("-- gcc -O2 -fPIC -shared vectors.c -o libvectors.so");
    cc("-- gcc -O2 length.c -L. -lvectors -Wl,-rpath,\"$PWD\"");
    CHECK(launch() == kLengthOutput);
    CHECK(calls() == kLengthCalls);
    CHECK_THAT(run("nm -D libvectors.so").out, !has("cyg_profile") && !has("stepprof"));
}

TEST_CASE_METHOD(Compiling, "unloaded libraries keep their names though they share addresses") {
    cc("-- gcc -O2 -fPIC -shared -DWORK=one plugin.c -o one.so");
    cc("-- gcc -O2 -fPIC -shared -DWORK=two plugin.c -o two.so");
    run("gcc plugin_host.c -ldl");
    CHECK(launch("./a.out ./one.so ./two.so ./one.so") == "3\n");
    CHECK(calls() == "start=3 start/one=2 start/two=1");
}

TEST_CASE_METHOD(Compiling, "the Fortran module gets no hooks of its own") {
    here.write("marked.f90", "use stepprof\ncall stepprof_begin('advance')\ncall work()\n"
                             "call stepprof_end('advance')\nend\nsubroutine work()\nend\n");
    cc("-- gfortran $SOURCE/include/stepprof/stepprof.f90 marked.f90 $BUILD/lib*/libstepprof.so");
    CHECK(launch("LD_LIBRARY_PATH=$(dirname $BUILD/lib*/libstepprof.so) ./a.out").empty());
    CHECK_THAT(calls(), has("MAIN__/advance/work=1") && !has("stepprof"));
}

TEST_CASE_METHOD(Compiling, "a stored warning names the functions that it is about") {
    here.write("jump.c",
               "#include <setjmp.h>\njmp_buf back;\nvoid bail(void) { longjmp(back, 1); }\n"
               "int main(void) { if (!setjmp(back)) bail(); }\n");
    cc("-- gcc jump.c");
    run("STEPPROF_OUTPUT=run ./a.out");
    CHECK_THAT(json("info run")["warnings"].dump(),
               has("(bail) was still open") && has("(main) ended"));
}

TEST_CASE_METHOD(Compiling, "a function of a stripped program is named by module and offset") {
    cc("-- gcc -O2 -fPIE -pie length.c vectors.c -o length");
    const std::string offset = run("printf %x 0x$(nm length | sed -n 's/ t dot$//p')").out;
    run("strip length");
    CHECK(launch("./length") == kLengthOutput);
    CHECK_THAT(calls("--flat"), has("length+0x" + offset + "=6"));
}

TEST_CASE_METHOD(Compiling, "an exception ends the functions that it leaves") {
    const std::string compiler = GENERATE("g++", "clang++-14");
    CAPTURE(compiler);
    cc("-- " + compiler + " -O2 throwing.cpp");
    CHECK(launch() == "3\n");
    CHECK(calls() == "main=1 main/attempt(int)=2 main/attempt(int)/guarded(int)=2 "
                     "main/attempt(int)/guarded(int)/Guard::~Guard()=2 "
                     "main/attempt(int)/guarded(int)/Guard::~Guard()/tidy()=2 "
                     "main/attempt(int)/guarded(int)/pass_on(int)=2 "
                     "main/attempt(int)/guarded(int)/pass_on(int)/fail(int)=2 "
                     "main/attempt(int)/recover()=2 main/carry_on()=1");

    cc("--include-name main,fail,recover -- " + compiler + " -O2 throwing.cpp");
    CHECK(launch() == "3\n");
    CHECK(calls() == "main=1 main/fail(int)=2 main/recover()=2");
}

TEST_CASE_METHOD(Compiling, "an excluded function is inlined and its namesakes are kept") {
    const std::string compiler = GENERATE("gcc", "clang-14");
    CAPTURE(compiler);
    cc("--exclude-name dot -- " + compiler + " -O2 length.c vectors.c");
    CHECK(launch() == kLengthOutput);
    CHECK(calls() == kLengthCallsWithoutDot);
    CHECK_THAT(run("nm a.out").out, has(" dot_product\n") && !has(" dot\n"));
    CHECK_THAT(run("nm -l a.out").out, has("vectors.c:8") && !has("excluded"));
}

TEST_CASE_METHOD(Compiling, "a rule can tell overloads and the instances of a template apart") {
    const std::string compiler = GENERATE("g++", "clang++-14");
    CAPTURE(compiler);
    cc("--exclude-name 'scale(int),Box<int>::get,twice<double>,Box::Box' -- " + compiler +
       " -O2 twins.cpp");
    CHECK(launch() == "4 6\n");
    CHECK(calls("--flat") ==
          "Box<double>::get() const=1 int twice<int>(int)=1 main=1 scale(double)=1");
}

TEST_CASE_METHOD(Compiling, "cc says which hooks GCC cannot leave out") {
    here.write("line.c", "int dot(void) { return 0; } int dots(void) { return dot(); }\n");
    CHECK_THAT(run("stepprof cc --exclude-name dot -- gcc -c line.c").err,
               has("line.c: hooks stay in 'dot'"));
}

TEST_CASE_METHOD(Compiling, "cc takes its rules from files and from variables") {
    const auto calls_with = [this](const std::string& command) {
        run(command + " -- gcc -O2 length.c vectors.c");
        CHECK(launch() == kLengthOutput);
        return calls("--flat");
    };
    here.write("rules.toml", "[exclude]\nname = [\"dot_product\", \"ma?n\"]\n");
    CHECK(calls_with("stepprof cc --select rules.toml") == "dot=6 dot_product_with_itself=1");

    here.write("rules.tau", "BEGIN_EXCLUDE_LIST\ndouble dot_#(const double *) C\nEND_EXCLUDE_LIST\n"
                            "BEGIN_FILE_INCLUDE_LIST\nvec*.c\nEND_FILE_INCLUDE_LIST\n");
    CHECK(calls_with("STEPPROF_SELECT=rules.tau stepprof cc") == "dot=6");

    CHECK(calls_with("STEPPROF_EXCLUDE_FILE=length.c stepprof cc --exclude-file vectors.c") ==
          "main=1");
}

TEST_CASE_METHOD(Compiling, "dependency and module files are as they are without cc") {
    const std::string command = GENERATE(
        "gcc -MD -MP -c ../vectors.c -o v.o", "gcc -MMD ../vectors.c -shared -fPIC -o v.so",
        "clang-14 -MD -MT v -MF v.deps -c ../vectors.c", "gfortran -cpp -MD -c ../grid.f90",
        "gcc -MD -c ../vectors.c --output=v.o");
    CAPTURE(command);
    run("mkdir plain hooked && (cd plain && " + command + ") && cd hooked && " +
        "stepprof cc --exclude-name dot,grid::dot -- " + command);
    CHECK(run("ls hooked").out == run("ls plain").out);
    run("diff -r -x '*.o' -x '*.so' plain hooked");
    CHECK_THAT(run("nm hooked/*o").out, has("__cyg_profile_func_enter"));
}

TEST_CASE_METHOD(Compiling, "the output and the status of a command are the compiler's") {
    here.write("warns.c", "int dot(int unused) { return 0; }\nint dots(void) { return dot(1); }\n");
    here.write("fails.c", "int dot(void) { return missing; }\n");
    const std::string compiler = GENERATE("gcc ", "clang-14 ");
    for (const char* arguments :
         {"--version", "-E vectors.c", "-MM length.c", "-Wextra -c warns.c", "-c fails.c",
          "-c absent.c", "absent.o", "-fabsent -c length.c"}) {
        CAPTURE(compiler, arguments);
        const Result plain = attempt(compiler + arguments);
        const Result hooked =
            attempt("TMPDIR=$PWD stepprof cc --exclude-name dot -- " + compiler + arguments);
        CHECK(hooked.status == plain.status);
        CHECK(hooked.out == plain.out);
        CHECK(hooked.err == plain.err);
    }
    CHECK_THAT(run("ls").out, !has("fails.o") && !has("stepprof-cc"));
}

TEST_CASE_METHOD(Compiling, "a program that cannot load the library runs unchanged") {
    run("mkdir -p gone/bin && cp $BUILD/bin/stepprof gone/bin && cp -R $BUILD/libexec gone && "
        "gone/bin/stepprof cc -- gcc length.c vectors.c");
    const Result unasked = run("env -u LD_LIBRARY_PATH ./a.out");
    CHECK(unasked.out == kLengthOutput);
    CHECK(unasked.err.empty());

    const Result asked = run("env -u LD_LIBRARY_PATH STEPPROF_OUTPUT=run ./a.out");
    CHECK(asked.out == kLengthOutput);
    CHECK(lines_in(asked.err) == 1);
    CHECK_THAT(asked.err, has("cannot load") && has("/gone/"));

    CHECK(launch("LD_LIBRARY_PATH=$(echo $BUILD/lib*/ | tr ' ' :) ./a.out") == kLengthOutput);
    CHECK(calls() == kLengthCalls);
}

TEST_CASE_METHOD(Compiling, "cc says when it changes or cannot instrument a command") {
    CHECK_THAT(run("stepprof cc -- gcc -S vectors.c").err, has("without hooks") && has("-S"));
    CHECK_THAT(run("cat vectors.s").out, has("dot_product") && !has("cyg_profile"));
    CHECK_THAT(run("stepprof cc -- gcc -flto length.c vectors.c").err, has("without -flto"));
    CHECK(launch() == kLengthOutput);
    CHECK(calls() == kLengthCalls);
}

TEST_CASE_METHOD(Compiling, "bad usage of cc gets one line and status 2") {
    here.write("bad.toml", "[exclude]\n\nname = [dot]\n");
    for (const auto& [arguments, message] : std::map<std::string, std::string>{
             {"", "needs a compiler"},
             {"-- no-such-compiler -c length.c", "no-such-compiler"},
             {"-- true -c length.c", "neither GCC nor Clang"},
             {"--every 1s -- gcc -c length.c", "--every"},
             {"--select absent.toml -- gcc -c length.c", "absent.toml"},
             {"--select bad.toml -- gcc -c length.c", "line 3"},
             {"--exclude-category fast -- gcc -c length.c", "is not a category"},
             {"-- gcc --coverage length.c vectors.c", "compile with -c first"}}) {
        CAPTURE(arguments);
        const Result result = attempt("stepprof cc " + arguments);
        CHECK(result.status == 2);
        CHECK(lines_in(result.err) == 1);
        CHECK_THAT(result.err, has(message));
    }
    CHECK_THAT(run("ls").out, !has("length.o") && !has("a.out"));
}
