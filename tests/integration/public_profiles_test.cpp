// Profiles from the test data and examples of Hatchet and TAU.

#include "tests/support/public_data.hpp"
#include "tests/support/shell.hpp"

using namespace stepprof::test;

namespace {

struct PublicProfiles : Shell {
    PublicProfiles() { prelude = std::string{"cd '"} + kPublicData + "'; "; }
};

} // namespace

TEST_CASE_METHOD(PublicProfiles, "TAU's text profile of cpi has its known times") {
    NEED_PUBLIC_DATA();
    Json roots;
    Json broadcasts;
    const Json report = json("report tau-cpi/ --by rank");
    for (const Json& row : report["rows"]) {
        if (path_of(row) == ".TAU application") {
            roots.push_back(row["inclusive_ns"]);
        } else if (row["path"].back() == "MPI_Bcast") {
            broadcasts.push_back(row["exclusive_ns"]);
        }
    }
    CHECK(roots == Json{51'781'000, 55'329'000, 54'029'000, 52'908'000});
    CHECK(broadcasts == Json{218'000, 333'000, 418'000, 406'000});
}

TEST_CASE_METHOD(PublicProfiles, "the packed profiles of GROMACS have their known elapsed times") {
    NEED_PUBLIC_DATA();
    const std::vector seconds{638.30, 352.64, 204.59, 164.05, 101.23, 65.12, 45.29, 49.51};
    const Json runs = json("speedup tau-gromacs/*.ppk")["runs"];
    REQUIRE(runs.size() == seconds.size());
    for (std::size_t i = 0; i < seconds.size(); ++i) {
        CHECK(runs[i]["workers"] == 2U << i);
        CHECK_THAT(runs[i]["elapsed_ns"].get<double>() / 1e9, near(seconds[i], 0.005));
    }
}

TEST_CASE_METHOD(PublicProfiles, "the profile of XGC has its known counts and no time") {
    NEED_PUBLIC_DATA();
    const Json row =
        rows("report tau-xgc/xgc.ppk --ranks 0 --metric ipc=PAPI_TOT_INS/PAPI_TOT_CYC").at("XGC2");
    CHECK(row["counters"]["PAPI_TOT_INS"]["inclusive"] == 1'195'307'140'923);
    CHECK(row["counters"]["PAPI_TOT_CYC"]["inclusive"] == 914'388'928'932);
    CHECK_THAT(row["metrics"]["ipc"]["inclusive"].get<double>(),
               near(1'195'307'140'923.0 / 914'388'928'932));
    CHECK(row["inclusive_ns"].is_null());
    CHECK_THAT(attempt("stepprof efficiency tau-xgc/xgc.ppk").err, has("it has no times"));
}

TEST_CASE_METHOD(PublicProfiles, "Caliper's profiles of LULESH have their known efficiencies") {
    NEED_PUBLIC_DATA();
    const auto [ranks, seconds, balance, communication] =
        GENERATE(table<int, double, double, double>({
            {1, 27.280, 1.0000, 0.9999},
            {8, 43.565, 0.9438, 0.7248},
            {27, 50.820, 0.9165, 0.7691},
            {64, 51.109, 0.8991, 0.8275},
            {125, 52.482, 0.8989, 0.8178},
            {216, 51.740, 0.9124, 0.7721},
            {343, 53.695, 0.8801, 0.8106},
            {512, 53.450, 0.9028, 0.7980},
        }));
    const Json result =
        json("efficiency --region lulesh.cycle caliper-lulesh/" + std::to_string(ranks) + ".json");
    CHECK(result["workers"] == ranks);
    CHECK_THAT(result["elapsed_ns"].get<double>() / 1e9, near(seconds, 5e-4));
    CHECK_THAT(result["load_balance"].get<double>(), near(balance, 5e-5));
    CHECK_THAT(result["communication"].get<double>(), near(communication, 5e-5));
}
