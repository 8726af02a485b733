#include "tests/support/golden.hpp"
#include "tests/support/rule_samples.hpp"
#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

struct RuleFiles : Shell {
    RuleFiles() {
        here.write("furnace.rules", std::string{kFurnaceRules});
        here.write("chain.rules", std::string{kChainedRules});
    }
};

} // namespace

TEST_CASE_METHOD(RuleFiles, "rules gives the outputs and what led to them") {
    const Json result = json("rules furnace.rules --set roomtemp=45");
    CHECK_THAT(result["outputs"]["furnace"].get<double>(), near(0.686667, 1e-6));
    CHECK(result["variables"]["roomtemp"]["memberships"] ==
          Json{{"cold", 1}, {"medium", 0.5}, {"hot", 0}});
    CHECK(result["variables"]["furnace"]["levels"] == Json{{"off", 0}, {"half", 0.5}, {"full", 1}});
    CHECK(result["rules"][1] == Json{{"line", 13},
                                     {"if", "roomtemp == medium"},
                                     {"then", "furnace = half"},
                                     {"strength", 0.5}});
    CHECK(run("stepprof rules --set roomtemp=-5 furnace.rules --defuzzifier height --format csv")
              .out == "variable,value\nfurnace,1.0\n");
    check_golden("rules.txt", run("stepprof rules chain.rules --set load=3 --set budget=25").out);
}

TEST_CASE_METHOD(RuleFiles, "rules gives no value where no rule fires") {
    const std::string arguments = "rules chain.rules --set load=1 --set budget=0";
    CHECK(json(arguments)["outputs"].at("nodes").is_null());
    CHECK_THAT(run("stepprof " + arguments + " --format csv").out, has("\nnodes,\n"));
    CHECK_THAT(run("stepprof " + arguments).out, has("No rule for nodes fires"));
}

TEST_CASE_METHOD(RuleFiles, "rules refuses bad input in one line") {
    here.write("bad.rules", "var x(0, 1) {\n  set square s(1);\n}");
    const std::map<std::string, std::string> refusals{
        {"chain.rules --set load=1",
         "the input budget (chain.rules takes --set load=X --set budget=X)"},
        {"furnace.rules --set roomtmp=1", "did you mean roomtemp?"},
        {"furnace.rules --set roomtemp=1,5",
         "--set: 'roomtemp=1,5' is not a name and a finite number"},
        {"furnace.rules --set roomtemp=nan", "finite number"},
        {"furnace.rules --set roomtemp", "finite number"},
        {"furnace.rules --set roomtemp=1 --set roomtemp=2", "set twice"},
        {"furnace.rules --defuzzifier mode", "choose from centroid, height, mean-of-maxima"},
        {"bad.rules", "bad.rules:2:7: "},
    };
    for (const auto& [arguments, message] : refusals) {
        const Result result = attempt("stepprof rules " + arguments);
        CHECK_THAT(result.err, has(message));
        CHECK(lines_in(result.err) == 1);
        CHECK(result.status == 2);
        CHECK(result.out.empty());
    }
}

TEST_CASE_METHOD(Shell, "the fuzzy library exports only its own functions") {
    CHECK(run("nm -D --defined-only --without-symbol-versions $BUILD/lib*/libstepprof-fuzzy.so | "
              "awk '$2 != \"A\" { printf \"%s \", $3 }'")
              .out ==
          "stepprof_fuzzy_defuzzifier stepprof_fuzzy_free stepprof_fuzzy_get "
          "stepprof_fuzzy_message stepprof_fuzzy_parse stepprof_fuzzy_read stepprof_fuzzy_set ");
}
