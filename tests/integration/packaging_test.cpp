#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

struct Packaging : Shell {
    /// Builds the small project in consumer/ and runs its program into the directory "run".
    void consume(const std::string& options) const {
        run("cmake -S $SOURCE/tests/integration/consumer -B consumer " + options +
            " && cmake --build consumer --parallel 2 --target app && STEPPROF_OUTPUT=run "
            "consumer/app");
    }

    void check_furnace(const std::string& program) const {
        CHECK_THAT(run(program + " $SOURCE/examples/furnace/furnace.rules").out, has("stayed"));
        CHECK_THAT(run("ldd " + program).out,
                   has("/moved/") && has("libstepprof-fuzzy.so") && !has("libstepprof.so"));
    }

    void install_and_move() const {
        run("cmake --install $BUILD --prefix \"$PWD/first\" && mv first moved");
    }
};

} // namespace

TEST_CASE_METHOD(Packaging, "a moved installation works through its CMake package") {
    install_and_move();
    consume("-DCMAKE_PREFIX_PATH=\"$PWD/moved\"");
    CHECK(calls() == "advance=10");
    CHECK_THAT(run("ldd consumer/app").out, has("/moved/"));
    run("moved/bin/stepprof run -o again -- consumer/app");
    CHECK_THAT(run("moved/bin/stepprof info again").out, has("complete"));
    CHECK(run("moved/bin/stepprof counters --format json").out ==
          run("stepprof counters --format json").out);

    run("cmake --build consumer --target furnace");
    check_furnace("consumer/furnace");
}

TEST_CASE_METHOD(Packaging, "a moved installation works through pkg-config") {
    install_and_move();
    run("export PKG_CONFIG_PATH=$(dirname \"$(find \"$PWD/moved\" -name stepprof.pc)\") && "
        "cc -std=c99 -o app $SOURCE/examples/minimal.c $(pkg-config --cflags --libs stepprof) && "
        "cc -std=c99 -pedantic-errors -o furnace $SOURCE/examples/furnace/furnace.c "
        "$(pkg-config --cflags --libs stepprof-fuzzy) && STEPPROF_OUTPUT=run ./app");
    CHECK(calls() == "advance=10");
    check_furnace("./furnace");

    const Result result = run("rm moved/libexec/stepprof/stepprof-collector && ./app");
    CHECK_THAT(result.out, has("x = "));
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("stepprof-collector: No such file"));
}

TEST_CASE_METHOD(Packaging, "the installed Python package gives runs as data frames") {
    install_and_move();
    const Result result = attempt("PYTHONPATH=$PWD/moved/share/stepprof/python $PYTHON "
                                  "$SOURCE/tests/integration/python_package.py");
    INFO(result.err);
    CHECK(result.status == 0);
}

TEST_CASE_METHOD(Packaging, "FetchContent from a git repository works even without PAPI") {
    run("mkdir origin && cd origin && for part in CMakeLists.txt include utils dump libprof "
        "pmpi analysis; do cp -R $SOURCE/$part .; done && git init -q -b main && git add . && "
        "git -c user.name=test -c user.email=test@example.invalid commit -qm sources");
    consume(
        "-DSTEPPROF_URL=\"file://$PWD/origin\" -DSTEPPROF_WITH_PAPI=OFF -DCMAKE_BUILD_TYPE=None");
    CHECK(calls() == "advance=10");
    CHECK_THAT(run("STEPPROF_COUNTERS=PAPI_TOT_INS consumer/app").err, has("built without PAPI"));
}

TEST_CASE_METHOD(Packaging, "programs and the command load only what they should") {
    const std::string loaded = run("ldd $BUILD/examples/heat").out;
    CHECK_THAT(loaded, has("libstepprof.so"));
    CHECK_THAT(loaded, !has("hdf5") && !has("libmpi") && !has("libpapi") && !has("libfmt"));
    CHECK_THAT(run("ldd $BUILD/bin/stepprof").out, !has("libmpi") && !has("libpapi"));
}
