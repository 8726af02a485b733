#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

struct BadInput : Shell {
    void check_refused(const std::string& arguments, const std::string& cause) const {
        const Result result = attempt("stepprof " + arguments);
        INFO(arguments << '\n' << result.err);
        CHECK(result.status == 2);
        CHECK(result.out.empty());
        CHECK(lines_in(result.err) == 1);
        CHECK_THAT(result.err, has(cause));
    }
};

} // namespace

TEST_CASE_METHOD(BadInput, "a bad flag or value gets one line and status 2") {
    record("steps 2");
    check_refused("", "a command is needed");
    check_refused("reprot run", "did you mean report?");
    check_refused("report", "RUN is required");
    check_refused("report run --frobnicate", "--frobnicate");
    check_refused("run --dump-stride 5 -- subject", "--dump-after");
    check_refused("comm run --phase none", "no phase 'none'");
    check_refused("report run run", "'run' is one operand too many");
    check_refused("counters run", "'run' is one operand too many");
    check_refused("report run --rank=0", "'--rank' is not an option; did you mean --ranks?");
    check_refused("report run --json", "did you mean --format json?");
    check_refused("run --evry 1s -- true", "did you mean --every?");
    check_refused("report run -x", "'-x' is not an option; see stepprof report --help");
    check_refused("report run --top", "--top needs a value: N");
    check_refused("view run -o", "--output needs a value: FILE.html");
    check_refused("report run --by step", "--by interval gives");
    check_refused("report run --by colour", "--by: 'colour' is not one of");
    check_refused("report run --by tick", "record with --every");
    check_refused("report run --by tick,phase", "ticks have no");
    check_refused("report run --format xml", "--format: 'xml'");
    check_refused("report run --top 0", "--top: '0'");
    check_refused("report run --steps 9:1", "--steps: '9:1'");
    check_refused("report run --steps 50:60", "nothing in it matches");
    check_refused("report run --phase slove", "its phases are 'setup', 'solve'");
    check_refused("diff run", "needs two runs");
    check_refused("diff run --before solve", "both --before and --after");
    check_refused("diff run --before solve@x --after solve", "--before: 'x'");
    check_refused("speedup run", "two numbers of workers");
    check_refused("diff run run --fail-above much", "--fail-above: 'much'");
    check_refused("diff run run --counter cycles", "no counter 'cycles'");
    check_refused("diff run run --repeat 5", "--repeat goes with --launch");
    check_refused("diff run run --plot picture.png", "does not end in .svg");
    check_refused("speedup run run --over size", "no parameter 'size'");
    check_refused("speedup --sweep 1,2 -- subject steps 1", "has no {p}");
    check_refused("speedup --sweep 1,2 --predict 8 -- subject steps {p}", "too few points");
    check_refused("efficiency run --region sweeps", "did you mean 'sweep'");
    check_refused("changes run", "it has 3 steps");
    check_refused("report run --metric x=cycles", "nothing known begins at 'cycles'");
    check_refused("report run --metric x=time --metric x=calls", "defined twice");
    check_refused("export run --to pdf -o out", "--to: 'pdf'");
    check_refused("export run --to tau -o -", "name a new one with -o DIR");
    check_refused("export run --to folded", "-o - for standard output");
    check_refused("watch run --timeout never", "--timeout: 'never'");
    check_refused("watch elsewhere --start-timeout 50ms", "no run has started");
    check_refused("run", "needs a command");
    check_refused("run --every often -- true", "--every: 'often'");
    check_refused("run --repeat 0 -- true", "--repeat: '0'");
    check_refused("run --param novalue -- true", "KEY=VALUE");
    check_refused("run --frobnicate -- true", "--frobnicate");
    check_refused("run -- ./missing", "cannot run './missing'");
    check_refused("run -o /dev/null/run -- true", "cannot create /dev/null/run");
    CHECK(run("ls").out == "run\n");
}

TEST_CASE_METHOD(BadInput, "diagnose refuses an option that it would have no use for") {
    record("steps 2");
    check_refused("diagnose", "either a run or, after --, a command");
    check_refused("diagnose run --max-runs 3", "--max-runs goes with a command");
    check_refused("diagnose run --advise", "--advise goes with a command");
    check_refused("diagnose run --weak", "--weak takes several runs");
    check_refused("diagnose --timeout 1s -- subject steps 1", "--max-time limits experiments");
    check_refused("diagnose --policy paradyn --max-runs 3 -- subject", "is for experiments");
    check_refused("diagnose --policy chaosmon run run", "a live policy follows one run");
}

TEST_CASE_METHOD(BadInput, "a missing or empty run gets one line and status 2") {
    run("mkdir empty && touch file && stepprof run -o blank true && stepprof run -o set --repeat 2 "
        "subject steps 1");
    for (const std::string command : {"report ", "info ", "diff set ", "speedup set "}) {
        check_refused(command + "missing", "missing: No such file");
        check_refused(command + "empty", "empty: not a run");
        check_refused(command + "file", "file: not a run");
        check_refused(command + "blank", "nothing was recorded");
    }
    check_refused("watch blank", "nothing to show");
    check_refused("report set", "such as set/run-001");
    check_refused("watch set", "such as set/run-001");
}

TEST_CASE_METHOD(BadInput, "a damaged run gets one line that names the file") {
    const std::string edit = "$PYTHON $SOURCE/tests/integration/damage_file.py $f ";
    const auto [damage, cause] = GENERATE_COPY(table<std::string, std::string>({
        {"truncate -s 1000 $f", "h5: the file is cut short"},
        {"truncate -s 0 $f", "h5: the file is empty"},
        {"echo text >$f", "h5: not an HDF5 file"},
        {"printf XXXX | dd of=$f bs=1 seek=1500 conv=notrunc", "h5: checksum mismatch"},
        {"rm $f", "h5: interval 1 of rank 0 is missing"},
        {"rm $f; mkfifo $f", "h5: not a regular file"},
        {"rm $f; ln -s nowhere $f", "h5: cannot read it: No such file"},
        {edit + "cycle", "h5: its paths are not a tree"},
        {edit + "deep", "h5: a path is impossibly deep"},
        {edit + "rows", "h5: the table 'samples' claims more rows than the file can hold"},
        {edit + "ranks", "h5: it claims an impossible number of ranks"},
        {edit + "time", "h5: a sample has an impossible figure"},
        {edit + "overflow", "h5: its figures are too large to add up"},
        {edit + "type", "h5: the column 'calls' of 'samples' has the wrong type"},
        {edit + "link", "h5: the table 'samples' refers to data elsewhere"},
        {"STEPPROF_OUTPUT=other subject steps 2; cp other/${f#run/} $f",
         "h5: it is of another run"},
        {"$PYTHON -c \"import h5py; h5py.File('$f', 'w').close()\"", "h5: not a stepprof file"},
        {"$PYTHON -c \"import h5py; h5py.File('$f', 'a').attrs['stepprof_format'] = [2, 3]\"",
         "its format is 2.3, and this stepprof reads up to 1.x"},
    }));
    record("steps 2");
    run("f=$(echo run/interval-000001.*); " + damage);
    check_refused("report run", cause);
    check_refused("info run", cause);
    CHECK(calls("--skip-damaged") == "main=1 main/sweep=2");
    const Json rest = json("info run --skip-damaged");
    CHECK(rest["state"] == "incomplete");
    CHECK_THAT(rest["warnings"].dump(), has(cause) && has("interval 1 of rank 0 is missing"));
}

TEST_CASE_METHOD(BadInput, "a missing node or end gets one line that names the file") {
    const auto [loss, cause, rest] = GENERATE(table<std::string, std::string, std::string>({
        {"rm run/*.b.h5", "interval-000003.b.h5: this and every other file of rank 1 is missing",
         "main=1 main/sweep=4"},
        {"rm run/*.b.h5 run/.collector.*", "run: the files of 1 of 2 ranks are missing",
         "main=1 main/sweep=4"},
        {"rm run/*[23].b.h5", "interval-000003.b.h5: the end of rank 1 is missing",
         "main=2 main/sweep=6"},
        {"rm run/*[12].b.h5", "interval-000001.b.h5: intervals 1 to 2 of rank 1 are missing",
         "main=2 main/sweep=4"},
        {"cp run/interval-000001.b.h5 run/interval-000001.c.h5",
         "interval 1 of rank 1 is in another file too", "main=2 main/sweep=8"},
        {"STEPPROF_OUTPUT=other STEPPROF_NODE=0 subject steps 1; cp other/*0.0.h5 run",
         "interval-000000.0.h5: it is of another run", "main=2 main/sweep=8"},
    }));
    run("export STEPPROF_OUTPUT=run STEPPROF_RUN_ID=job PMI_SIZE=2; PMI_RANK=0 STEPPROF_NODE=a "
        "subject steps 2; "
        "PMI_RANK=1 STEPPROF_NODE=b subject steps 2");
    run(loss);
    for (const std::string command : {"report run", "info run", "diff run run", "comm run"}) {
        check_refused(command, cause);
    }
    const Result watched = attempt("stepprof watch run");
    CHECK(watched.status == 2);
    CHECK_THAT(watched.err, has(cause));
    CHECK(calls("--skip-damaged") == rest);
    CHECK_THAT(run("stepprof report run --skip-damaged").err, has(cause));
}

TEST_CASE_METHOD(BadInput, "stray files and lost hidden files change nothing") {
    record("steps 2");
    const Json before = json("report run");
    run("mkdir copy && cp run/*.h5 copy && touch copy/notes.txt copy/mesh.h5 copy/interval-x.y.h5 "
        "copy/.draft-1 copy/._interval-000001.a.h5 copy/interval-000001.a.h5.bak "
        "copy/.collector.a.swp && "
        "mkdir copy/plots && mkfifo copy/.stepprof-run copy/.collector.pipe");
    CHECK(json("report copy/") == before);
    CHECK(json("info copy")["state"] == "complete");
}
