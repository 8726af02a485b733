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

    void pack(const std::string& generator) const {
        run("cpack --config $BUILD/CPackConfig.cmake -B \"$PWD/packages\" -G " + generator);
    }

    void install_and_move() const {
        run("cmake --install $BUILD --prefix \"$PWD/first\" && mv first moved");
    }
};

} // namespace

TEST_CASE_METHOD(Packaging,
                 "the tarball works wherever it is unpacked, through its CMake package") {
    pack("TGZ");
    run("mkdir moved && tar -xzf packages/stepprof-*.tar.gz -C moved --strip-components 1");
    consume("-DCMAKE_PREFIX_PATH=\"$PWD/moved\"");
    CHECK(calls() == "advance=10");
    CHECK_THAT(run("ldd consumer/app").out, has("/moved/"));
    run("moved/bin/stepprof run -o again -- consumer/app");
    CHECK_THAT(run("moved/bin/stepprof report again").out, has("advance"));
    CHECK_THAT(run("moved/bin/stepprof info again").out, has("complete"));
    CHECK(run("moved/bin/stepprof counters --format json").out ==
          run("stepprof counters --format json").out);

    run("cmake --build consumer --target furnace");
    check_furnace("consumer/furnace");

    CHECK_THAT(run("PATH=$PWD/moved/bin:/usr/bin:/bin man -w stepprof-report").out, has("/moved/"));
    // Only a PAPI that the tests have installed for themselves lies in the build tree.
    CHECK_THAT(run("find moved -type f -exec readelf -d {} + 2>&1 | grep -v /papi/").out,
               has("$ORIGIN") && !has(STEPPROF_BINARY_DIR));
}

TEST_CASE_METHOD(Packaging, "the .deb asks for the libraries that it needs, and works in /usr") {
    if (attempt("command -v dpkg-shlibdeps").status != 0) {
        SKIP_TEST("there is no dpkg-shlibdeps");
    }
    prelude = "export DEBFULLNAME=Tester DEBEMAIL=test@example.invalid; ";
    pack("DEB");
    const auto field = [this](const std::string& name) {
        return run("dpkg-deb -f packages/*.deb " + name).out;
    };
    CHECK(field("Maintainer") == "Tester <test@example.invalid>\n");
    CHECK_THAT(field("Depends"), has("libc6 (>= ") && has("libhdf5") && has("libfmt") &&
                                     !has("mpi") && !has("stepprof"));
    run("dpkg-checkbuilddeps -I -d \"$(dpkg-deb -f packages/*.deb Depends)\" /dev/null");

    // The loader's cache names /usr/lib by the link /lib, beside which there is no libexec.
    run("dpkg-deb -x packages/*.deb root && ln -s usr/lib root/lib && cc -o app -Iroot/usr/include "
        "$SOURCE/examples/minimal.c $(find root/usr -name libstepprof.so)");
    run("LD_LIBRARY_PATH=$PWD/root/$(cd root/usr && dirname $(find lib* -name libstepprof.so)) "
        "STEPPROF_OUTPUT=run ./app");
    CHECK_THAT(run("root/usr/bin/stepprof report run").out, has("advance"));
    run("cd root/usr/share && ls man/man1/stepprof.1.gz zsh/vendor-completions/_stepprof");
    const bool has_wrappers = attempt("find root -name 'libstepprof-*mpi*' | grep .").status == 0;
    CHECK((field("Suggests").find("mpi") != std::string::npos) == has_wrappers);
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

TEST_CASE_METHOD(Packaging, "FetchContent from a git repository works even without PAPI",
                 "[.long]") {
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
