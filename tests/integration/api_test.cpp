#include "tests/support/shell.hpp"

#include <set>

using namespace stepprof::test;

TEST_CASE_METHOD(Shell, "the whole API works from C and from C++") {
    const std::string program = GENERATE("api-c", "api-cxx");
    const Result result = run("STEPPROF_OUTPUT=run " + program);
    CHECK(result.out == "7 evaluated, 3 calls\n");
    CHECK(result.err.empty());
    CHECK(calls() == "step=3 step/leaves_early=3 step/leaves_early/block=3 step/leaves_early/io=2");
    CHECK(
        json("report run")["values"][1] ==
        Json{{"name", "residual"}, {"count", 3}, {"sum", 15}, {"min", 3}, {"max", 7}, {"last", 7}});
}

TEST_CASE_METHOD(Shell, "STEPPROF_DISABLE leaves no trace and evaluates nothing") {
    const std::string program = GENERATE("api-c-disabled", "api-cxx-disabled");
    CHECK(run(program).out == "0 evaluated, 0 calls\n");
    CHECK(run("nm \"$(command -v " + program + ")\" | grep -ci stepprof; ls -A").out == "0\n");
}

TEST_CASE_METHOD(Shell, "a program that is switched off or records nothing starts nothing") {
    CHECK(run("STEPPROF_ENABLE=0 api-c").out == "7 evaluated, 0 calls\n");
    CHECK(run("subject nothing; ls -A").out.empty());
}

TEST_CASE_METHOD(Shell, "scopes end when an exception leaves them") {
    record("unwinding");
    CHECK(calls() == "handler=1 may_throw=2 may_throw/first=2 may_throw/first/second=2");
}

TEST_CASE_METHOD(Shell, "names that change are read each time") {
    record("changing_names");
    CHECK(calls() == "one=2 one/one=2 one/one/one=2 two=1 two/two=1 two/two/two=1");
}

TEST_CASE_METHOD(Shell, "odd names are kept whole") {
    record("odd_names");
    std::set<Json> paths;
    const Json report = json("report run");
    for (const Json& row : report["rows"]) {
        paths.insert(row["path"]);
    }
    const std::string huge(10'000, 'x');
    CHECK((paths == std::set<Json>{Json::array(), Json::array({""}), Json::array({"(null)"}),
                                   Json::array({"größe, \"a\"\n"}), Json::array({huge + "a"}),
                                   Json::array({huge + "b"})}));
}

TEST_CASE_METHOD(Shell, "a recursive region counts once in a flat profile") {
    const int depth = GENERATE(11, 3000);
    record("recursion " + std::to_string(depth));
    const Json row = rows("report run --flat").at("recurse");
    CHECK(row["calls"] == depth);
    CHECK(row["inclusive_ns"] >= 100'000'000);
    CHECK(row["inclusive_ns"] == row["exclusive_ns"]);
    CHECK(json("info run")["warnings"].size() == (depth > 1024 ? 1 : 0));
}

TEST_CASE_METHOD(Shell, "crossed regions get one warning that is also stored") {
    const Result result = record("crossed");
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("'b' was still open on thread 0 when 'a' ended"));
    CHECK("stepprof: " + json("info run")["warnings"].at(0).get<std::string>() + "\n" ==
          result.err);
    CHECK(calls() == "a=3 a/b=3 c=1");
}

TEST_CASE_METHOD(Shell, "an application reads the same figures that are published") {
    const Result result = record("query");
    CHECK(rows("report run").at("open/work")["inclusive_ns"].dump() == result.out);
}

TEST_CASE_METHOD(Shell, "errno survives every call") {
    CHECK_THAT(record("keeps_errno").err, has("the end of 'not open' on thread 0 is ignored"));
}

TEST_CASE_METHOD(Shell, "metadata is recorded unasked") {
    const std::string clock = GENERATE("auto", "monotonic");
    record("steps 2", "STEPPROF_PARAM=size=9 STEPPROF_CLOCK=" + clock);
    const Json info = json("info run");
    CHECK(info["command"] == "subject steps 2");
    CHECK(info["hosts"].at(0).get<std::string>() + "\n" == run("uname -n").out);
    CHECK(info["cores"].dump() + "\n" == run("nproc").out);
    CHECK_FALSE(info["cpu"].get<std::string>().empty());
    CHECK((clock == "auto" || info["clock"] == "monotonic"));
    CHECK(info["timer_cost_inner_ns"] > 0);
    CHECK(info["timer_cost_outer_ns"] > info["timer_cost_inner_ns"]);
    CHECK(info["metadata"] == Json{{"mesh", "256x256"}});
    CHECK(info["params"] == Json{{"size", "9"}});
    CHECK(rows("report run").at("main/sweep")["shortest_ns"] > 9'900'000);
}

TEST_CASE_METHOD(Shell, "a bad variable gets a warning and the program runs on") {
    const std::string variable = GENERATE("STEPPROF_EVERY=soon", "STEPPROF_ENABLE=maybe",
                                          "STEPPROF_PARAM=x", "STEPPROF_COUNTER=x");
    const Result result = record("steps 1", variable);
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has("stepprof: " + variable.substr(0, variable.find('=')) + ": "));
    CHECK(calls() == "main=1 main/sweep=2");
    CHECK(json("info run")["warnings"].size() == 1);
}

TEST_CASE_METHOD(Shell, "a program that cannot be recorded says why and runs on") {
    here.write("file");
    const auto [setting, reason] = GENERATE(table<std::string, std::string>({
        {"STEPPROF_OUTPUT=file/run", "file/run: Not a directory"},
        {"ulimit -f 8;", "ulimit -f"},
    }));
    const Result result = run(setting + " subject unwinding");
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err, has(reason));
}

TEST_CASE_METHOD(Shell, "workers' regions appear under the region that opened the team") {
    run("STEPPROF_OUTPUT=run teams");
    CHECK(calls() ==
          "main=1 main/forces=5 main/forces/body=150 main/update=5 main/update/body=300");
    const Json body = rows("report run").at("main/update/body");
    CHECK(body["threads"] == 3);
    CHECK(body["max_inclusive_ns"] < body["inclusive_ns"]);
    CHECK(json("info run")["workers"] == 3);
}

TEST_CASE_METHOD(Shell, "there can be any number of threads") {
    record("many_threads 10000");
    CHECK(calls() == "work=10600");
    const Json info = json("info run");
    CHECK(info["workers"] == 600);
    CHECK(info["threads"] < 1000);
}

TEST_CASE_METHOD(Shell, "mutual recursion of any depth adds up and can be dumped from inside") {
    const int depth = GENERATE(3, 100'000);
    record("mutual_recursion " + std::to_string(depth));
    const auto flat = rows("report run --flat");
    const auto figure = [&](const char* name, const char* field) {
        return flat.at(name)[field].get<std::int64_t>();
    };
    CHECK(figure("f", "calls") + figure("g", "calls") == depth);
    CHECK(figure("f", "inclusive_ns") == figure("f", "exclusive_ns") + figure("g", "exclusive_ns"));
    CHECK(figure("f", "inclusive_ns") >= 100'000'000);
    CHECK(rows("report run --flat --phase inside").at("g")["inclusive_ns"] >= 50'000'000);
    CHECK(run("$PYTHON -c \"import glob, h5py; print(max(len(h5py.File(f)['paths']) "
              "for f in glob.glob('run/*.h5')) < 1030)\"")
              .out == "True\n");
}

TEST_CASE_METHOD(Shell, "a region that is ended on another thread leaves both stacks valid") {
    const Result result = record("handed_over");
    CHECK(lines_in(result.err) == 1);
    CHECK_THAT(result.err,
               has("'task' on thread 1 is ignored") && has("on the thread that began it"));
    CHECK(calls() == "task=1 task/work=2 worker=1 worker/work=1");
}

TEST_CASE_METHOD(Shell, "metadata past its limit is folded and flagged") {
    CHECK_THAT(record("much_metadata 1500").err, has("more than 1000 keys"));
    const Json metadata = json("info run")["metadata"];
    CHECK(metadata.size() == 1001);
    CHECK(metadata["(overflow)"] == "1499");
}
