// --openmp, --io and --locks on real programs, and how `stepprof run` loads them and --sample.

#include "tests/support/shell.hpp"
#include "utils/base/text.hpp"

using namespace stepprof::test;

namespace {

struct Runtimes : Shell {
    Runtimes() {
        prelude = "export OMP_WAIT_POLICY=passive; PATH=$BUILD/examples/runtimes:$PATH; "
                  "CASES=$SOURCE/tests/integration/programs/runtimes; ";
    }

    /// Records into "run", in place of an earlier one.
    [[nodiscard]] Result try_to_profile(const std::string& arguments) const {
        return attempt("rm -rf run; stepprof run -o run " + arguments);
    }

    /// Requires that there is no warning, and returns the program's output.
    std::string profile(const std::string& arguments) const { // NOLINT(modernize-use-nodiscard)
        const Result result = try_to_profile(arguments);
        CAPTURE(arguments, result.err);
        REQUIRE(result.status == 0);
        CHECK(result.err == "stepprof: recorded; see it with: stepprof report run\n");
        return result.out;
    }

    /// As calls(), but with "parallel" for "omp parallel (a.c:1)" and so on.
    [[nodiscard]] std::string constructs(const std::string& options = "") const {
        std::map<std::string, std::int64_t> sums;
        for (const auto& [path, row] : rows("report run " + options)) {
            std::vector<std::string> names = row.at("path");
            for (std::string& name : names) {
                name = name.starts_with("omp ") ? name.substr(4, name.find(" (") - 4) : name;
            }
            if (!names.empty()) {
                sums[stepprof::joined(names, "/")] += row.at("calls").get<std::int64_t>();
            }
        }
        std::vector<std::string> items;
        items.reserve(sums.size());
        for (const auto& [path, count] : sums) {
            items.push_back(path + "=" + std::to_string(count));
        }
        return stepprof::joined(items, " ");
    }

    /// The sum of each value, as in "read bytes=4".
    [[nodiscard]] std::string bytes() const {
        std::vector<std::string> items;
        const Json report = json("report run");
        for (const Json& value : report.at("values")) {
            items.push_back(value.at("name").get<std::string>() + "=" +
                            std::to_string(value.at("sum").get<std::int64_t>()));
        }
        return stepprof::joined(items, " ");
    }

    /// Compiles a file of $CASES into "app".
    void compile(const std::string& compiler, const std::string& file) const {
        run("lib=$(dirname $BUILD/lib*/libstepprof.so); " + compiler +
            " -g -pthread -D_GNU_SOURCE -I$SOURCE/include -o app $CASES/" + file +
            " -L$lib -Wl,-rpath,$lib -lstepprof");
    }

    [[nodiscard]] bool has_openmp_tool() const {
        return attempt("ls $BUILD/libexec/stepprof/stepprof-openmp.so").status == 0;
    }
};

} // namespace

#define NEED_OPENMP_TOOL()                                                                         \
    if (!has_openmp_tool()) {                                                                      \
        SKIP_TEST("this build has no OMPT");                                                       \
    }

TEST_CASE_METHOD(Runtimes, "the OpenMP example shows its constructs by their lines") {
    NEED_OPENMP_TOOL();
    prelude += "export OMP_NUM_THREADS=3; ";
    CHECK(profile("--openmp triangle") == run("triangle").out);
    CHECK(constructs() == "parallel=30 parallel/barrier=60");
    CHECK_THAT(calls(), has("/omp barrier (triangle.c:25)=30"));

    run("clang-14 -g -O2 -fopenmp -o app $SOURCE/examples/runtimes/triangle.c");
    profile("--openmp ./app");
    CHECK(calls() == "omp parallel (triangle.c:15)=30 "
                     "omp parallel (triangle.c:15)/omp barrier (triangle.c:15)=30 "
                     "omp parallel (triangle.c:15)/omp barrier (triangle.c:25)=30");
    profile("--openmp --exclude-category omp-wait ./app");
    CHECK(constructs() == "parallel=30");
}

TEST_CASE_METHOD(Runtimes, "OpenMP's constructs have exact paths and counts") {
    NEED_OPENMP_TOOL();
    const std::string compiler = GENERATE("gcc", "clang-14");
    CAPTURE(compiler);
    compile(compiler + " -fopenmp", "openmp_cases.c");
    const auto constructs_of = [this](const std::string& name, const std::string& options = "") {
        profile("--openmp ./app " + name);
        return constructs(options);
    };

    CHECK(constructs_of("paths") ==
          "a=500 a/parallel=1500 a/parallel/barrier=1500 a/parallel/work=1500 "
          "b=500 b/parallel=1000 b/parallel/barrier=1000 b/parallel/work=1000");
    CHECK(json("info run").at("open_regions").empty());
    CHECK(constructs_of("nested") ==
          "nest=1 nest/parallel=2 nest/parallel/barrier=2 nest/parallel/inner=400 "
          "nest/parallel/inner/parallel=1200 nest/parallel/inner/parallel/barrier=1200 "
          "nest/parallel/inner/parallel/work=1200");
    CHECK(constructs_of("serialised") ==
          "alone=1 alone/nest=1 alone/nest/parallel=1 alone/nest/parallel/inner=1 "
          "alone/nest/parallel/inner/parallel=2 alone/nest/parallel/inner/parallel/barrier=2 "
          "alone/nest/parallel/inner/parallel/work=2 "
          "nest=1 nest/parallel=2 nest/parallel/barrier=2 nest/parallel/inner=2 "
          "nest/parallel/inner/parallel=2 nest/parallel/inner/parallel/work=2");
    CHECK(constructs_of("threads") ==
          "main=1 main/parallel=2 main/parallel/barrier=2 main/parallel/work=2 open_team=3 "
          "open_team/parallel=6 open_team/parallel/barrier=6 open_team/parallel/work=6");
    CHECK(constructs_of("tasks") == "parallel=2 parallel/barrier=2 parallel/barrier/task=5 "
                                    "parallel/barrier/task/work=5 parallel/taskwait=1");
    CHECK_THAT(constructs_of("recursion", "--flat"),
               has("barrier=3 parallel=3 task=") && has(" taskwait=986 work=987"));
    CHECK(json("info run").at("open_regions").empty());
    CHECK(constructs_of("locks") ==
          "parallel=2 parallel/barrier=2 parallel/critical=20 parallel/lock=20 parallel/work=40");
    CHECK(constructs_of("league") ==
          "teams=2 teams/barrier=2 teams/parallel=2 teams/parallel/work=2");
    CHECK(constructs_of("fork") ==
          "child=1 child/parallel=2 child/parallel/barrier=2 child/parallel/work=2 "
          "parallel=4 parallel/barrier=4 parallel/work=4");

    CHECK(try_to_profile("--openmp ./app exit").status == 3);
    CHECK(constructs() == "parallel=2");
    CHECK(json("info run").at("open_regions").size() == 2);

    CHECK(profile("--openmp --io --locks ./app output") == "xxx");
    CHECK(constructs() ==
          "output=1 output/parallel=3 output/parallel/barrier=3 output/parallel/write=3");
}

TEST_CASE_METHOD(Runtimes, "serial time is no worker's time at a barrier") {
    NEED_OPENMP_TOOL();
    const std::string options = GENERATE("", "--clock monotonic");
    profile("--openmp " + options + " openmp-cases serial");
    std::map<int, std::int64_t> in_team;
    const Json report = json("report run --by thread");
    for (const Json& row : report.at("rows")) {
        if (row.at("path").size() == 1) {
            in_team[row.at("thread")] = row.at("inclusive_ns");
        }
    }
    REQUIRE(in_team.size() == 2);
    CHECK(in_team[1] <= in_team[0]);
}

TEST_CASE_METHOD(Runtimes, "bound threads of a GCC-built program keep their cores") {
    NEED_OPENMP_TOOL();
    prelude += "export OMP_PROC_BIND=spread OMP_PLACES=threads; ";
    const std::string plain = run("STEPPROF_ENABLE=0 openmp-cases binding").out;
    CHECK(profile("--openmp openmp-cases binding") == plain);
    CHECK(profile("--openmp --io openmp-cases binding") == plain);
    CHECK(try_to_profile("--openmp --sample openmp-cases binding").out == plain);
}

TEST_CASE_METHOD(Runtimes, "recording neither starts OpenMP nor starts it again at the exit") {
    NEED_OPENMP_TOOL();
    prelude += "export KMP_SETTINGS=true; ";
    CHECK_THAT(try_to_profile("--openmp --io checkpoint").err, !has("Effective settings"));
    CHECK(calls() == "close=1 fsync=1 open=1 pread=1 write=100");

    here.write("app.f90", "open(10, file='data')\n!$omp parallel num_threads(2)\ncall sleep(0)\n"
                          "!$omp end parallel\nwrite(10, *) 1\nend\n");
    run("gfortran -fopenmp -o app app.f90");
    CHECK(try_to_profile("--openmp --io ./app 2>&1 | grep -c 'Effective settings'").out == "1\n");
    CHECK(constructs() == "close=1 open=1 parallel=2 parallel/barrier=2 write=1");
}

TEST_CASE_METHOD(Runtimes, "a program that OpenMP cannot be recorded in runs as it is") {
    const Result disabled = run("OMP_TOOL=disabled stepprof run -o run --openmp triangle");
    CHECK(disabled.out == "x[1] = 0.7500\n");
    CHECK_THAT(disabled.err, has(has_openmp_tool() ? "--openmp is left out: OMP_TOOL is 'disabled'"
                                                   : "built without omp-tools.h"));
    NEED_OPENMP_TOOL();

    here.write("app.f90", "use omp_lib\ncall omp_set_num_threads(3_8)\n!$omp parallel\n"
                          "print '(i0)', omp_get_num_threads()\n!$omp end parallel\nend\n");
    run("gfortran -fopenmp -o app app.f90");
    const Result mixed = try_to_profile("--openmp ./app");
    CHECK(mixed.out == "3\n3\n3\n");
    CHECK_THAT(mixed.err,
               has("--openmp is left out") && has("'./app' uses omp_set_num_threads_8_;"));
}

TEST_CASE_METHOD(Runtimes, "the I/O example shows its calls and their bytes") {
    CHECK(profile("--io --mpi 0 checkpoint") == "the last row is 99\n");
    CHECK(calls() == "close=1 fsync=1 open=1 pread=1 write=100");
    CHECK(bytes() == "pread bytes=51200 write bytes=51200");
    CHECK(json("comm run").at("calls").empty());

    profile("--io --exclude-name write --dump-after fsync checkpoint");
    CHECK(calls("--phase fsync") == "fsync=1 open=1");
}

TEST_CASE_METHOD(Runtimes, "every form of an I/O routine has one name and keeps its results") {
    const std::string flags = GENERATE("-U_FORTIFY_SOURCE", "-D_FORTIFY_SOURCE=2",
                                       "-D_FORTIFY_SOURCE=2 -D_FILE_OFFSET_BITS=64");
    CAPTURE(flags);
    compile("gcc -O1 " + flags, "io_cases.c");
    profile("--io ./app descriptors");
    CHECK(calls() ==
          "close=2 fsync=1 open=2 openat=1 pread=1 pwrite=1 read=2 readv=1 write=1 writev=1");
    CHECK(bytes() ==
          "pread bytes=3 pwrite bytes=2 read bytes=4 readv bytes=5 write bytes=7 writev bytes=5");
    profile("--io ./app streams");
    CHECK(calls() == "fclose=1 fflush=1 fgets=1 fopen=1 fprintf=1 fread=1 fwrite=1");
    CHECK(bytes() == "fgets bytes=7 fprintf bytes=7 fread bytes=6 fwrite bytes=8");
}

TEST_CASE_METHOD(Runtimes, "the I/O of Fortran is seen even where it is left to the exit") {
    here.write("app.f90", "open(10, file='data', access='stream')\nwrite(10) 1d0, 2d0\nend\n");
    run("gfortran -o app app.f90");
    profile("--io ./app");
    CHECK(calls() == "close=1 open=1 write=1");
    CHECK(bytes() == "write bytes=16");
}

TEST_CASE_METHOD(Runtimes, "wrapped I/O can be cancelled and interrupted and forked") {
    profile("--io io-cases cancel");
    CHECK(calls() == "read=1");
    profile("--io io-cases interrupt");
    CHECK(calls() == "read=1 read/write=1");
    profile("--io io-cases storm");
    CHECK(rows("report run").at("read").at("calls") == 50000);
    profile("--io io-cases children");
    CHECK(calls() == "close=1");
}

TEST_CASE_METHOD(Runtimes, "the I/O of an OpenMP worker is under its team's path") {
    profile("--io openmp-cases output");
    CHECK(calls() == "output=1 output/write=3");
}

TEST_CASE_METHOD(Runtimes, "the lock example shows its waits") {
    CHECK(profile("--locks journal") == "40 entries\n");
    const auto found = rows("report run");
    CHECK(found.size() == 2);
    // In each of the ten rounds, one thread finds the lock free.
    CHECK(found.at("pthread_mutex_lock").at("calls") <= 30);
}

TEST_CASE_METHOD(Runtimes, "only a lock that is held is recorded") {
    profile("--locks lock-cases waits");
    CHECK(calls() == "pthread_mutex_lock=3 pthread_rwlock_rdlock=2 pthread_rwlock_wrlock=1");
}

TEST_CASE_METHOD(Runtimes, "wrapped locks of each kind give the results that they would") {
    run("lock-cases kinds && lock-cases robust");
    profile("--locks lock-cases kinds");
    CHECK(calls() == "pthread_mutex_lock=1 pthread_mutex_timedlock=1");
    profile("--locks lock-cases robust");
    CHECK(calls() == "pthread_mutex_lock=1");
    CHECK(try_to_profile("--locks lock-cases cancel").status == 0);
    CHECK(calls() == "pthread_mutex_lock=1");
}

TEST_CASE_METHOD(Runtimes, "a thread's first event may be a wait within malloc") {
    const std::string options = GENERATE("", "--io --openmp", "--counters perf::TASK-CLOCK");
    CHECK(try_to_profile("--locks " + options + " lock-cases malloc").status == 0);
    CHECK(calls() == "pthread_mutex_lock=1");
}

TEST_CASE_METHOD(Runtimes, "shells are not recorded but what they start is") {
    const Result idle = try_to_profile("--io --locks --sample -- env sh -c 'echo x > file'");
    CHECK_THAT(idle.err, has("nothing was recorded: --sample leaves shells and launchers out"));
    profile("--io -- sh -c 'echo x > file; checkpoint; STEPPROF_IO=0 checkpoint; true'");
    CHECK(calls() == "close=1 fsync=1 open=1 pread=1 write=100");
}

TEST_CASE_METHOD(Runtimes, "a flag takes no value and sets its variable") {
    const std::string shown = "sh -c 'echo $STEPPROF_SAMPLE,$STEPPROF_IO,$STEPPROF_LOCKS'";
    CHECK(try_to_profile("--sample --locks " + shown).out == "1,,1\n");
    CHECK_THAT(try_to_profile("true").err, has("`stepprof cc`") && has("--sample"));
    CHECK(try_to_profile("--sample --mpi 0 checkpoint").status == 0);
    CHECK(json("info run").at("state") == "complete");
}

TEST_CASE_METHOD(Runtimes, "a selection file is found from another directory") {
    here.write("rules.tau", "BEGIN_EXCLUDE_LIST\nwrite\nEND_EXCLUDE_LIST\n");
    profile("--io --select rules.tau -- sh -c 'cd run && checkpoint'");
    CHECK(calls() == "close=1 fsync=1 open=1 pread=1");
}

TEST_CASE_METHOD(Runtimes, "a variable whose library is not loaded gets a warning") {
    CHECK_THAT(run("STEPPROF_OUTPUT=run STEPPROF_IO=1 openmp-cases output").err,
               has("STEPPROF_IO needs the library that `stepprof run --io` puts in LD_PRELOAD"));
    CHECK(calls() == "output=1");
}

TEST_CASE_METHOD(Runtimes, "a program that takes no preload is named and still runs") {
    here.write("app.c", "int main(void) { return 3; }");
    run("cc -static -o app app.c && cc -o privileged app.c && chmod u+s privileged");
    const Result fixed = try_to_profile("--sample --io ./app");
    CHECK(fixed.status == 3);
    CHECK_THAT(fixed.err,
               has("--sample and --io cannot reach './app', which is statically linked"));
    const Result privileged = try_to_profile("--locks ./privileged");
    CHECK(privileged.status == 3);
    CHECK_THAT(privileged.err, has("--locks cannot reach './privileged' where its set-user-ID"));
}

TEST_CASE_METHOD(Runtimes, "the libraries are found in an installation with a blank in its path") {
    run("cmake --install $BUILD --prefix \"$PWD/first\" && mv first 'a b'");
    prelude += "PATH=\"$PWD/a b/bin:$PATH\"; ";
    profile("--io --locks checkpoint");
    CHECK(calls() == "close=1 fsync=1 open=1 pread=1 write=100");

    run("rm 'a b/libexec/stepprof/stepprof-locks.so'");
    const Result result = try_to_profile("--io --locks checkpoint");
    CHECK_THAT(result.err, has("--locks is left out: ") && has("stepprof-locks.so is missing"));
    CHECK(lines_in(result.err) == 2);
}

TEST_CASE_METHOD(Runtimes, "the runtimes are recorded beside MPI on every rank") {
    NEED_OPENMP_TOOL();
    const std::string abi = GENERATE("openmpi", "mpich");
    const std::string folder = STEPPROF_BINARY_DIR "/tests/integration/mpi/" + abi;
    if (!std::filesystem::exists(folder)) {
        SKIP_TEST("this build has no wrappers for " + abi);
    }
    prelude += ". '" + folder + "/tools'; PATH='" + folder + "':$PATH; ";
    run("$MPICC -g -fopenmp -o app $CASES/hybrid.c");
    const auto in_teams = [this] {
        const std::string all = constructs();
        return all.substr(std::min(all.find("parallel="), all.size()));
    };
    profile("--openmp --io --locks -- mpirun -n 2 ./app");
    CHECK(in_teams().starts_with("parallel=4 parallel/barrier=4 parallel/fsync=4"));
    CHECK(rows("report run").at("MPI_Barrier").at("calls") == 2);
    CHECK(json("info run").at("ranks") == 2);
    const Json threads = json("report run --by thread");
    for (const Json& row : threads.at("rows")) {
        CHECK(row.at("thread") <= 1); // None of MPI's own.
    }

    run("rm -r run; mpirun -n 2 stepprof run -o run --openmp --mpi 0 ./app");
    CHECK(constructs() == "parallel=4 parallel/barrier=4");
    CHECK(json("info run").at("ranks") == 2);
}
