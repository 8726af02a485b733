#include "tests/support/catch.hpp"
#include "tests/support/rule_samples.hpp"

#include <stepprof/fuzzy.h>

#include <cerrno>
#include <cmath>
#include <memory>

using namespace stepprof::test;

namespace {

auto fuzzy_handle(std::string_view text) {
    stepprof_fuzzy* rules = nullptr;
    REQUIRE(stepprof_fuzzy_parse(std::string{text}.c_str(), &rules) == STEPPROF_FUZZY_OK);
    return std::shared_ptr<stepprof_fuzzy>{rules, stepprof_fuzzy_free};
}

} // namespace

TEST_CASE("the fuzzy library follows each change of input and defuzzifier") {
    const auto rules = fuzzy_handle(kFurnaceRules);
    const auto furnace = [&] {
        double value = -1;
        CHECK(stepprof_fuzzy_get(rules.get(), "furnace", &value) == STEPPROF_FUZZY_OK);
        return value;
    };
    CHECK(stepprof_fuzzy_set(rules.get(), "roomtemp", 65) == STEPPROF_FUZZY_OK);
    CHECK_THAT(furnace(), near(0.5));
    CHECK(stepprof_fuzzy_set(rules.get(), "roomtemp", 45) == STEPPROF_FUZZY_OK);
    CHECK_THAT(furnace(), near(0.686667, 1e-6));
    CHECK(stepprof_fuzzy_defuzzifier(rules.get(), "mean-of-maxima") == STEPPROF_FUZZY_OK);
    CHECK_THAT(furnace(), near(1));
}

TEST_CASE("the fuzzy library says why it gives no value") {
    const auto owner = fuzzy_handle(kChainedRules);
    stepprof_fuzzy* rules = owner.get();
    double value = -1;
    CHECK(stepprof_fuzzy_set(rules, "load", 0) == STEPPROF_FUZZY_OK);
    CHECK(stepprof_fuzzy_get(rules, "nodes", &value) == STEPPROF_FUZZY_ERROR_UNSET);
    CHECK_THAT(stepprof_fuzzy_message(), has("the input budget"));

    CHECK(stepprof_fuzzy_set(rules, "budget", 50) == STEPPROF_FUZZY_OK);
    CHECK(stepprof_fuzzy_get(rules, "nodes", &value) == STEPPROF_FUZZY_NO_VALUE);
    CHECK(stepprof_fuzzy_get(rules, "load", &value) == STEPPROF_FUZZY_ERROR_ARGUMENT);
    CHECK(stepprof_fuzzy_get(rules, "node", &value) == STEPPROF_FUZZY_ERROR_ARGUMENT);
    CHECK_THAT(stepprof_fuzzy_message(), has("did you mean nodes?"));

    CHECK(stepprof_fuzzy_set(rules, "load", std::nan("")) == STEPPROF_FUZZY_ERROR_ARGUMENT);
    CHECK(stepprof_fuzzy_get(rules, "nodes", &value) == STEPPROF_FUZZY_ERROR_UNSET);
    CHECK(value == -1);
}

TEST_CASE("the fuzzy library survives bad arguments and keeps errno") {
    const auto owner = fuzzy_handle(kFurnaceRules);
    stepprof_fuzzy* rules = owner.get();
    CHECK(stepprof_fuzzy_defuzzifier(rules, "median") == STEPPROF_FUZZY_ERROR_ARGUMENT);
    CHECK(stepprof_fuzzy_set(rules, nullptr, 1) == STEPPROF_FUZZY_ERROR_ARGUMENT);
    CHECK(stepprof_fuzzy_get(rules, "furnace", nullptr) == STEPPROF_FUZZY_ERROR_ARGUMENT);
    CHECK(stepprof_fuzzy_parse("", nullptr) == STEPPROF_FUZZY_ERROR_ARGUMENT);

    CHECK(stepprof_fuzzy_parse("\n var 7", &rules) == STEPPROF_FUZZY_ERROR_RULES);
    CHECK_THAT(stepprof_fuzzy_message(), has("<text>:2:6: "));
    CHECK(rules == nullptr);
    CHECK(stepprof_fuzzy_set(rules, "roomtemp", 1) == STEPPROF_FUZZY_ERROR_ARGUMENT);
    stepprof_fuzzy_free(rules);

    errno = EDOM;
    const int result = stepprof_fuzzy_read(std::string(3000, '/').append("none").c_str(), &rules);
    const int code = errno;
    CHECK(result == STEPPROF_FUZZY_ERROR_RULES);
    CHECK(code == EDOM);
    CHECK_THAT(stepprof_fuzzy_message(), has("cannot read"));
}
