// Extra-P's test measurements, and the control series of the Turing Change Point Dataset.

#include "analysis/statistics/growth_model.hpp"
#include "analysis/statistics/median.hpp"
#include "analysis/statistics/patterns.hpp"
#include "tests/support/public_data.hpp"

#include <nlohmann/json.hpp>

#include <fstream>
#include <iterator>
#include <sstream>

using namespace stepprof;
using test::near;

namespace {

/// For each region of a file. Extra-P models the means of the repeats.
std::vector<analysis::GrowthModel> models_of(const std::string& name,
                                             const std::vector<double>& xs) {
    std::ifstream file{test::kPublicData + ("/extrap/" + name)};
    std::vector<analysis::GrowthModel> models;
    std::vector<analysis::Measurement> points;
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with("DATA")) {
            std::istringstream numbers{line.substr(4)};
            const std::vector<double> repeats{std::istream_iterator<double>{numbers}, {}};
            points.push_back({xs[points.size()], analysis::mean(repeats),
                              analysis::standard_deviation(repeats)});
        }
        if (points.size() == xs.size()) {
            models.push_back(analysis::fit_growth(points));
            points.clear();
        }
    }
    return models;
}

std::vector<analysis::Pattern> patterns_of(int number) {
    const auto file = nlohmann::json::parse(
        std::ifstream{test::kPublicData +
                      ("/change-points/quality_control_" + std::to_string(number) + ".json")});
    return analysis::find_patterns(file["series"][0]["raw"], 0.05).found;
}

} // namespace

TEST_CASE("the models of Extra-P's test data are Extra-P's") {
    NEED_PUBLIC_DATA();
    constexpr analysis::GrowthModel::Term square{2, 1, 0};
    const analysis::GrowthModel first =
        models_of("one_parameter_1.txt", {20, 30, 40, 50, 60}).at(0);
    CHECK(first.term == square);
    CHECK_THAT(first.constant, near(-0.88979340, 1e-8));
    CHECK_THAT(first.factor, near(0.20168243, 1e-8));

    const auto sixth = models_of("one_parameter_6.txt", {1000, 2000, 4000, 8000, 16000});
    REQUIRE(sixth.size() == 4);
    CHECK(sixth[0].factor == 0);
    CHECK_THAT(sixth[0].constant, near(4.068));
    for (const analysis::GrowthModel& model : std::span{sixth}.subspan(1)) {
        CHECK(model.term == square);
    }
}

TEST_CASE("the control series change where they are known to") {
    NEED_PUBLIC_DATA();
    for (const auto& [number, change] : {std::pair{1, 146}, {2, 97}, {3, 179}}) {
        auto shifts = patterns_of(number);
        std::erase_if(
            shifts, [](const auto& found) { return found.kind != analysis::Pattern::Kind::Shift; });
        REQUIRE(shifts.size() == 1);
        CHECK_THAT(static_cast<double>(shifts[0].first), near(change, 5));
    }
    CHECK(patterns_of(5).empty());
}
