#include "analysis/fuzzy/inference.hpp"
#include "tests/fuzz/random_inputs.hpp"
#include "tests/support/rule_samples.hpp"
#include "tests/support/scratch.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

using Retyping = std::pair<std::string_view, std::string_view>;

/// The furnace rules, with each `first` replaced by `second`.
std::string furnace_retyped(const Retyping& change) {
    std::string text{kFurnaceRules};
    REQUIRE(text.find(change.first) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(change.first, at)) != std::string::npos;
         at += change.second.size()) {
        text.replace(at, change.first.size(), change.second);
    }
    return text;
}

} // namespace

TEST_CASE("a rule base lists its inputs and outputs") {
    const auto base = fuzzy::parse_rules(kContractRules, "contract");
    CHECK(base.name == "Grads_Contract");
    REQUIRE(base.inputs().size() == 1);
    CHECK(base.inputs()[0].name == "distanceFromCentroid");
    REQUIRE(base.outputs().size() == 1);
    CHECK(base.outputs()[0].low == -1);
    CHECK(base.outputs()[0].high == 2);
    CHECK(base.rules.at(1).line == 3);

    const auto chain = fuzzy::parse_rules(kChainedRules, "chain");
    CHECK(chain.inputs().size() == 2);
    CHECK(chain.outputs().size() == 2);
}

TEST_CASE("how a rule base is typed changes nothing") {
    const std::vector<Retyping> changes{
        {"\n", "\r\n"},
        {"\n", "\r"},
        {"\n", " \t// größe\n"},
        {" ", "\t"},
        {" ", "\xc2\xa0"},
        {"rulebase", "\xef\xbb\xbfRULEBASE"},
        {"rulebase FurnaceRules;", ""},
        {"set trapez", "Set TRAPEZ"},
        {"if ( ", "IF("},
        {" == ", "=="},
        {"{ furnace = full; }", "furnace = full"},
        {"{ furnace = half; }\n", "furnace=half;"},
        {"0.1", "+.1"},
        {"50", "5E+1"},
        {"medium", "set"},
        {"// the rules", "if (roomtemp == cold) furnace = full"},
    };
    for (const Retyping& change : changes) {
        CAPTURE(change.second);
        const auto base = fuzzy::parse_rules(furnace_retyped(change), "f");
        CHECK_THAT(evaluate(base, {{"roomtemp", 55}}).outputs.at("furnace").value(),
                   near(0.648404, 1e-6));
    }
}

TEST_CASE("a mistake in a rule base is reported with its line and column") {
    const std::vector<std::pair<Retyping, std::string>> mistakes{
        {{"( roomtemp == hot", "( roomtmp == hot"},
         "14:6: 'roomtmp' is not a variable; did you mean roomtemp?"},
        {{"== cold", "== COLD"}, "12:18: 'COLD' is not a set of roomtemp; did you mean cold?"},
        {{"= half", "= medium"},
         "13:39: 'medium' is not a set of furnace; choose from off, half, full"},
        {{"trapez hot", "trapeze hot"},
         "5:7: expected 'trapez' or 'triangle', found 'trapeze'; did you mean trapez?"},
        {{"var furnace", "vra furnace"},
         "6:1: expected 'var', 'if' or 'rulebase', found 'vra'; did you mean var?"},
        {{"var furnace", "var roomtemp"},
         "6:5: the variable 'roomtemp' is already declared on line 2"},
        {{"trapez hot", "trapez cold"}, "5:14: the set 'cold' is already declared on line 3"},
        {{"// the rules", "rulebase Other;"}, "11:1: the rule base is already named"},
        {{"(0,1)", "(1,1)"}, "6:13: the range of 'furnace' is empty"},
        {{"50, 0, 20", "50, 0, -20"}, "3:31: the width '-20' is negative"},
        {{"50, 70", "70, 50"}, "4:22: the top of 'medium' ends before it begins"},
        {{"80, 100", "120, 130"}, "5:14: the set 'hot' lies outside the range of 'roomtemp'"},
        {{"(0,1)", "(0,NaN)"}, "6:15: expected a finite number, found 'NaN'"},
        {{"(0,1)", "(-inf,1)"}, "6:13: expected a finite number"},
        {{"(0,1)", "(0,1e999)"}, "6:15: expected a finite number"},
        {{"(0,1)", "(0,1e200)"}, "6:15: expected 0 or a size from"},
        {{"(0,1)", "(0,1kW)"}, "6:15: expected a finite number, found '1kW'"},
        {{"(0,1)", "(\xe2\x88\x92"
                   "1,1)"},
         "6:13: '\xe2\x88\x92' is not ASCII"},
        {{"0.5", "0,5"}, "8:20: triangle takes 3 numbers (peak, left width, right width), not 4"},
        {{"10, 10 );", "10, 10 )"}, "4:38: expected ';' after ')'"},
        {{"== cold", "= cold"}, "12:15: expected '==', found '='"},
        {{"== cold", "== cold || roomtemp == hot"},
         "12:23: expected '&&' or ')', found '||'; write a rule"},
        {{"full; }", "full; furnace = off; }"},
         "12:43: expected '}', found 'furnace'; a rule sets one"},
        {{"off; }\n", "off;"}, "14:40: expected '}', but the text ends"},
        {{"// the", "# the"}, "11:1: a comment begins with //"},
        {{"if (", "// ("}, "15:1: there is no rule"},
        {{"rulebase", {"\xff\xfer\0u\0", 6}}, "1:1: this is binary or UTF-16"},
        {{"roomtemp == hot", "furnace == full"},
         "14:6: the rules form a cycle: furnace needs furnace"},
        {{"// the rules", "if (furnace == off) roomtemp = cold"},
         "12:6: the rules form a cycle: roomtemp needs furnace needs roomtemp"},
    };
    for (const auto& [change, message] : mistakes) {
        CHECK_THROWS_WITH(fuzzy::parse_rules(furnace_retyped(change), "f.rules"),
                          has("f.rules:" + message));
    }
    CHECK_THROWS_WITH(fuzzy::parse_rules("\xef\xbb\xbf?", "f"), has("f:1:1: "));
    CHECK_THROWS_WITH(fuzzy::parse_rules("\r\n\r\n\t?", "f"), has("f:3:2: "));
}

TEST_CASE("a rule file that cannot be read is reported with the cause") {
    const Scratch folder;
    CHECK_THROWS_WITH(fuzzy::read_rules(folder / "none"), has("none: No such file"));
    CHECK_THROWS_WITH(fuzzy::read_rules(folder.path()), has("not a regular file"));
}

TEST_CASE("an edited rule base is refused or gives values within its ranges") {
    fuzz::try_random_inputs(fuzz::fuzz_rules, 24);
}
