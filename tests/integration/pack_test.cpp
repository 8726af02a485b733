#include "tests/support/shell.hpp"

#include <csignal>

using namespace stepprof::test;

namespace {

struct Packing : Shell {
    Packing() {
        prelude = "noisy() { $BUILD/tests/bench/bench-noisy-run \"$@\" >/dev/null; }; "
                  "FROZEN=$SOURCE/tests/compatibility; ";
    }

    /// Each command says the same of `run` and of `run.h5`, but for that name.
    void check_same_answers(const std::vector<std::string>& commands) const {
        for (const std::string& command : commands) {
            const auto answer = [&](const std::string& name) {
                std::string script = "RUN=" + name + "; { stepprof ";
                script.append(command).append("; echo status $?; } 2>&1 | ");
                return run(script + "grep -v 'already ended' | sed 's/run[.]h5/run/g'").out;
            };
            CAPTURE(command);
            const std::string expected = answer("run");
            CHECK_THAT(expected, has("\nstatus 0\n"));
            CHECK(answer("run.h5") == expected);
        }
    }

    /// It leaves the run whole, and no file behind.
    void check_refusal(const std::string& script, const std::string& cause) const {
        const std::string before = run("ls -AR").out;
        const Result result = attempt(script);
        CAPTURE(script);
        CHECK(result.status == 2);
        CHECK_THAT(result.err, has(cause));
        CHECK(run("ls -AR").out == before);
    }
};

} // namespace

TEST_CASE_METHOD(Packing, "a packed run with a trace and requests gives the same answers") {
    run("cp -R $FROZEN/format-1.1-traced/run . && stepprof pack run -o run.h5");
    check_same_answers({"info $RUN --format json", "report $RUN --by interval,rank --format json",
                        "report $RUN --flat --steps 2", "watch $RUN --format json", "comm $RUN",
                        "waits $RUN --format json", "efficiency $RUN", "clusters $RUN",
                        "diff $RUN $RUN --format json", "export $RUN --to perfetto -o -",
                        "diagnose $RUN --format json"});
    CHECK(json("info run.h5/")["actions"].size() == 7);
    CHECK_THAT(attempt("stepprof ctl run.h5 dump").err, has("run.h5: the run has ended"));
    CHECK_THAT(run("stepprof view run.h5 -o page.html; cat page.html").out, has("MPI_Recv"));
    CHECK(run("PYTHONPATH=$SOURCE/utils/python $PYTHON -B -c 'import stepprof; "
              "run = stepprof.Run(\"run.h5\"); print(run.info()[\"ranks\"], len([*run.watch()]))'")
              .out == "2 3\n");
}

TEST_CASE_METHOD(Packing, "a packed run keeps its ticks and its state and warnings") {
    Background subject = start("STEPPROF_OUTPUT=run STEPPROF_EVERY=20ms subject busy");
    eventually([&] { return attempt("ls run/tick-000001.* run/open.*").status == 0; });
    const Result refused = attempt("stepprof pack run -o run.h5");
    CHECK(refused.status == 2);
    CHECK_THAT(refused.err, has("run: it is still running"));
    run("kill -STOP " + std::to_string(subject.pid()));
    signal_collector(SIGKILL);
    run("kill -KILL " + std::to_string(subject.pid()));
    subject.finish();

    CHECK_THAT(run("stepprof pack run -o run.h5").err, has("the run is incomplete"));
    check_same_answers({"info $RUN --format json", "report $RUN --format json",
                        "report $RUN --by tick", "watch $RUN --format json"});
    CHECK_THAT(json("info run.h5")["warnings"].dump(), has("was not published"));
}

TEST_CASE_METHOD(Packing, "pack removes a run only if asked and h5py gets every byte back") {
    run("noisy run 4 2 10 2 && mkdir -p run/notes/empty && echo mine >'run/notes/to do' && "
        ": >run/blank && cp -R run copy && stepprof pack run -o first.h5 && diff -r run copy");
    run("stepprof pack run -o run.h5 --remove && test ! -e run && cmp first.h5 run.h5");
    const std::string page = stepprof::read_file(STEPPROF_SOURCE_DIR "/docs/format.md").value();
    const std::size_t first = page.find('\n', page.find("```python", page.find("## Packed runs")));
    here.write("unpack.py", page.substr(first, page.find("```", first) - first));
    CHECK_THAT(run("$PYTHON unpack.py run.h5 run && diff -r run copy").out,
               has("interval-000001.node1.h5 has 20 samples\n"));
}

TEST_CASE_METHOD(Packing, "pack refuses what it cannot do and leaves everything as it was") {
    run("noisy run 4 2 10 2 && stepprof pack run -o done.h5 && echo old >old.h5 && mkdir set && "
        "cp -R run set/a && cp -R run set/b");
    check_refusal("stepprof pack run", "needs -o FILE.h5");
    check_refusal("stepprof pack run -o run.tar", "does not end in .h5");
    check_refusal("stepprof pack run -o old.h5 --remove", "old.h5 exists; choose another name");
    check_refusal("stepprof pack run -o run/all.h5", "is inside the run");
    check_refusal("stepprof pack run -o nowhere/all.h5", "cannot write nowhere/all.h5: No such");
    check_refusal("stepprof pack done.h5 -o again.h5", "it is packed already");
    check_refusal("stepprof pack set -o set.h5", "name one of them");
    check_refusal("ulimit -f 16; stepprof pack run -o old.h5 --force --remove",
                  "cannot write old.h5: File too large");
    check_refusal("LD_PRELOAD=$PROGRAMS/liblying-disk.so stepprof pack run -o new.h5 --remove",
                  "does not read back as it was written");
    run("mkfifo run/pipe");
    check_refusal("stepprof pack run -o new.h5", "run/pipe: it is neither a file nor a folder");
    run("grep -qx old old.h5 && rm run/pipe && stepprof pack run -o old.h5 --force && "
        "cmp old.h5 done.h5");
}

TEST_CASE_METHOD(Packing, "a damaged run is packed only as it is and on request") {
    const auto [damage, cause] = GENERATE(table<std::string, std::string>({
        {"truncate -s 999 run/interval-000001.*",
         "interval-000001.node1.h5: the file is cut short"},
        {"rm run/trace/trace-000001.*", "this part of the trace is missing"},
    }));
    run("cp -R $FROZEN/format-1.1-traced/run . && " + damage);
    check_refusal("stepprof pack run -o run.h5", cause + "; use --skip-damaged to pack");
    run("stepprof pack run -o run.h5 --skip-damaged");
    check_refusal("stepprof waits run.h5", cause);
    check_same_answers(
        {"info $RUN --skip-damaged --format json", "waits $RUN --skip-damaged --format json"});
}

TEST_CASE_METHOD(Packing, "a packed file that is damaged or too new is refused by name") {
    run("noisy run 2 2 10 && stepprof pack run -o run.h5 && head -c 9000 run.h5 >short.h5");
    here.write("spoil.py", "import h5py, shutil\n"
                           "with h5py.File(shutil.copy('run.h5', 'new.h5'), 'r+') as f:\n"
                           "    f.attrs.modify('stepprof_pack', [2, 0])\n"
                           "with h5py.File(shutil.copy('run.h5', 'mark.h5'), 'r+') as f:\n"
                           "    f['bytes'][1] ^= 1\n"
                           "with h5py.File(shutil.copy('run.h5', 'last.h5'), 'r+') as f:\n"
                           "    f['bytes'][f['files'][-1]['offset'] + 20] ^= 1\n");
    run("$PYTHON spoil.py");
    check_refusal("stepprof report short.h5", "short.h5: the file is cut short");
    check_refusal("stepprof report new.h5", "new.h5: its format is 2.0");
    check_refusal("stepprof report mark.h5", "mark.h5/.collector.node0: checksum mismatch");
    check_refusal("stepprof report last.h5", "last.h5/interval-000002.node0.h5: checksum mismatch");
    check_refusal("stepprof report run/interval-000000.node0.h5", "not a run");
}

TEST_CASE_METHOD(Packing, "a set of repeats counts each run once whether or not it is packed") {
    run("for seed in 1 2 3; do noisy set/run-$seed 2 2 5 2 $seed; done");
    const Json before = json("diff set set/run-1");
    run("stepprof pack set/run-2 -o set/run-2.h5 && stepprof pack set/run-3 -o set/run-3.h5 "
        "--remove && cp set/run-1/interval-000000.node0.h5 set/mesh.h5");
    CHECK(json("diff set set/run-1") == before);
    run("stepprof pack set/run-1 -o set/run-1.h5 && rm -r set/run-2");
    CHECK(json("diff set set/run-1") == before);
}

TEST_CASE_METHOD(Packing, "a selection does not open the files that hold nothing of it") {
    run("noisy run 4 40 5 2");
    const std::string steps = " --steps 20:29 --format json";
    const std::string ranks = " --ranks 1 --format json";
    const std::string script = "stepprof report run" + steps + " && stepprof efficiency run" +
                               steps + " && stepprof report run --steps 20:29";
    const std::string by_steps = run(script).out;
    const std::string by_ranks = run("stepprof report run" + ranks).out;
    // Without the marks nothing tells what a file holds.
    CHECK(run("mkdir bare && cp run/*.h5 bare && cd bare && ln -s . run && " + script).out ==
          by_steps);

    run("for file in run/interval-00000[1-9].node1.h5; do echo spoilt >$file; done");
    CHECK(run("stepprof report run" + ranks).out == by_ranks);
    run("for file in run/interval-000018.* run/interval-000029.*; do echo spoilt >$file; done");
    CHECK(run(script).out == by_steps);
    check_refusal("stepprof report run", "not an HDF5 file");
    run("rm run/interval-000019.node0.h5");
    check_refusal("stepprof report run" + steps, "interval 19 of ranks 0-1 is missing");
}

TEST_CASE_METHOD(Packing, "a collector tells which steps its files hold") {
    record("steps 5");
    const Json before = json("report run --steps 4");
    run("for file in run/interval-00000[12].*; do echo spoilt >$file; done");
    CHECK(json("report run --steps 4") == before);
}
