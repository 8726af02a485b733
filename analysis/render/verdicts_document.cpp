#include "analysis/render/json_values.hpp"
#include "analysis/render/verdicts.hpp"

#include <cmath>

namespace stepprof::render {
namespace {

using contract::Verdict;

Json whole_time(double nanoseconds) {
    constexpr double longest = 9e18;
    return nanoseconds < longest ? Json(std::llround(nanoseconds)) : Json(nullptr);
}

/// The intrinsics, and their projection onto the machine as rates.
Json figures_object(const signature::Intrinsics& intrinsics, double time, double waiting) {
    Json object;
    for (std::size_t i = 0; i < intrinsics.size(); ++i) {
        object[std::string{signature::kIntrinsics[i].name}] = or_null(intrinsics[i]);
    }
    object["time_ns"] = whole_time(time);
    object["waiting_ns"] = whole_time(waiting);
    for (const std::size_t i : {signature::kWork, signature::kBytes, signature::kMessages}) {
        const std::optional<double>& amount = intrinsics[i];
        object[std::string{signature::kIntrinsics[i].name} + "_per_second"] =
            amount && time > 0 ? Json(*amount / time * kSecond) : Json(nullptr);
    }
    return object;
}

Json expected_object(const contract::Expectation& expected) {
    Json object = figures_object(expected.intrinsics, expected.time.centroid, expected.waiting);
    const std::optional<contract::Bounds>& bounds = expected.time.bounds;
    object["work_per_second"] = or_null(expected.rate);
    object["low_ns"] = bounds ? whole_time(bounds->low) : Json(nullptr);
    object["high_ns"] = bounds ? whole_time(bounds->high) : Json(nullptr);
    return object;
}

Json verdict_row(const Verdict& verdict) {
    const contract::Observation& observed = verdict.observed;
    const contract::Distances& distances = verdict.distances;
    Json row{{"interval", observed.index},
             {"phase", if_known(observed.phase)},
             {"step", observed.step},
             {"grade", or_null(verdict.grade)},
             {"verdict", verdict.cause ? "violated" : (verdict.grade ? "kept" : "ungraded")},
             {"cause", verdict.cause ? Json(word_for(*verdict.cause)) : Json(nullptr)},
             {"in_a_row", verdict.in_a_row},
             {"evidence", if_known(evidence_of(verdict))},
             {"busiest_rank", observed.busiest},
             {"stage", nullptr},
             {"distances", nullptr},
             {"observed", figures_object(observed.intrinsics, observed.time, observed.waiting)},
             {"expected", nullptr}};
    if (verdict.expected) {
        row["stage"] = verdict.expected->stage;
        row["distances"] = {{"application", distances.application},
                            {"system", distances.system},
                            {"time", distances.time}};
        row["expected"] = expected_object(*verdict.expected);
    }
    return row;
}

} // namespace

std::string verdict_json(const Verdict& verdict) {
    return json_text(verdict_row(verdict)) + "\n";
}

Document check_document(const contract::Check& check) {
    const contract::Summary& summary = check.summary;
    Json causes;
    for (std::size_t i = 0; i < summary.causes.size(); ++i) {
        causes[std::string{contract::kCauseWords.at(i)}] = summary.causes.at(i);
    }
    Json object{{"outcome", outcome_word(summary.outcome)},
                {"clock", check.contract.source().clock.value_or("wall")},
                {"kept", summary.kept},
                {"violated", summary.violated()},
                {"ungraded", summary.ungraded},
                {"causes", std::move(causes)},
                {"most_in_a_row", summary.most_in_a_row},
                {"share_off", summary.share_off},
                {"error", or_null(summary.error)},
                {"mean_error", or_null(summary.mean_error)},
                {"warnings", summary.doubts},
                {"rows", nullptr}};
    const auto rows = [&check](const Document::TakeRow& take) {
        for (const Verdict& verdict : check.verdicts) {
            take(verdict_row(verdict));
        }
    };
    Verdict columns;
    columns.expected = contract::Expectation{};
    return {std::move(object), rows, verdict_row(columns)};
}

} // namespace stepprof::render
