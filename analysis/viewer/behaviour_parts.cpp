#include "analysis/render/classes.hpp"
#include "analysis/render/json_values.hpp"
#include "analysis/render/verdicts.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/parse.hpp"

#include <fmt/format.h>

namespace stepprof::viewer {
namespace {

/// Four digits are more than a pixel, and keep the page small.
double four_digits(double value) {
    return to_real(fmt::format("{:.4g}", std::abs(value) < 1e-9 ? 0 : value)).value_or(0);
}

std::string_view unit_of(const signature::Metric& metric) {
    if (metric.kind == signature::Metric::Kind::RegionTime) {
        return "ns";
    }
    const bool intrinsic = metric.kind == signature::Metric::Kind::Intrinsic;
    return intrinsic && metric.subject.ends_with("bytes") ? "bytes" : "count";
}

Json signature_metrics(const signature::Classification& all) {
    Json metrics = Json::array();
    for (const std::size_t i : render::shown_metrics(all)) {
        const signature::Metric& metric = all.points.metrics[i];
        Json item{{"name", printable(metric.name())}, {"unit", unit_of(metric)}};
        for (const signature::Vector& row : all.points.rows) {
            item["values"].push_back(four_digits(row[i]));
        }
        for (const signature::Class& found : all.classes) {
            item["centroids"].push_back(render::format_metric(metric, found.centroid[i]));
        }
        metrics.push_back(std::move(item));
    }
    return metrics;
}

Json classification_part(const signature::RunClasses& run, bool by_step) {
    const signature::Classification& all = by_step ? run.of_windows : run.of_ranks;
    const auto list = by_step ? render::steps_of_class : render::ranks_of_class;
    Json part{{"noun", by_step ? "step" : "rank"},
              {"metrics", signature_metrics(all)},
              {"components", all.relevance.component_shares},
              {"relevance", Json::array()}};
    std::vector<std::size_t> class_of(all.points.rows.size());
    for (std::size_t number = 0; number < all.classes.size(); ++number) {
        const signature::Class& found = all.classes[number];
        part["classes"].push_back({{"size", found.members.size()},
                                   {"members", elided(list(run, found.members), 200)},
                                   {"representative", found.representative},
                                   {"radius", found.radius}});
        for (const std::size_t member : found.members) {
            class_of[member] = number;
        }
    }
    for (std::size_t i = 0; i < class_of.size(); ++i) {
        const signature::Vector& place = all.relevance.plane[i];
        part["points"].push_back({{"first", by_step ? run.windows[i].first_step : run.ranks[i]},
                                  {"last", by_step ? run.windows[i].last_step : run.ranks[i]},
                                  {"phase", by_step ? printable(run.windows[i].phase) : ""},
                                  {"class", class_of[i]},
                                  {"at", {four_digits(place[0]), four_digits(place[1])}}});
    }
    for (const signature::Relevance::Row& row : all.relevance.rows) {
        if (row.explains > 0) {
            part["relevance"].push_back({{"name", printable(all.points.metrics[row.metric].name())},
                                         {"spread", row.spread},
                                         {"explains", row.explains},
                                         {"separates", row.separates}});
        }
    }
    return part;
}

Json verdict_point(const contract::Verdict& verdict) {
    Json point{{"first", verdict.observed.step},
               {"last", verdict.observed.step},
               {"phase", printable(verdict.observed.phase)},
               {"grade", render::or_null(verdict.grade)},
               {"cause", verdict.cause ? Json(word_for(*verdict.cause)) : Json(nullptr)},
               {"evidence", render::evidence_of(verdict)},
               {"time", std::round(verdict.observed.time)},
               {"predicted", nullptr}};
    if (verdict.expected) {
        const contract::Term& time = verdict.expected->time;
        const auto [low, high] =
            time.bounds.value_or(contract::Bounds{time.centroid, time.centroid});
        point["predicted"] = {std::round(low), std::round(time.centroid), std::round(high)};
    }
    return point;
}

} // namespace

Json clusters_part(const Behaviour& behaviour) {
    if (!behaviour.classes) {
        return nullptr;
    }
    const signature::RunClasses& run = *behaviour.classes;
    Json sets = Json::array();
    if (run.ranks.size() > 1) {
        sets.push_back(classification_part(run, false));
    }
    if (run.windows.size() > 1) {
        sets.push_back(classification_part(run, true));
    }
    if (sets.empty()) {
        return nullptr;
    }
    const Json reduced = fmt::format("A point of the steps is the mean of {}.", run.query.window);
    return {{"sets", std::move(sets)},
            {"per_step", run.steps > 0},
            {"reduced", sentences({run.query.window > 1 ? reduced : Json(nullptr)})}};
}

Json contract_part(const Behaviour& behaviour, const Detail& detail) {
    if (!behaviour.check) {
        return nullptr;
    }
    const contract::Check& check = *behaviour.check;
    const Blocks blocks{check.verdicts.size(), detail.series_points};
    Json points = Json::array();
    for (std::size_t block = 0; block < blocks.count(); ++block) {
        const auto part = std::span{check.verdicts}.subspan(
            blocks.first(block), blocks.last(block) + 1 - blocks.first(block));
        points.push_back(verdict_point(
            *std::min_element(part.begin(), part.end(), [](const auto& left, const auto& right) {
                return left.grade.value_or(2) < right.grade.value_or(2);
            })));
    }
    const Json reduced = fmt::format("A point is the worst of {} intervals.", blocks.width());
    return {{"outcome", render::outcome_word(check.summary.outcome)},
            {"sentence", render::outcome_sentence(check)},
            {"clock", printable(check.contract.source().clock.value_or("wall"))},
            {"threshold", check.contract.threshold},
            {"points", std::move(points)},
            {"reduced", sentences({blocks.width() > 1 ? reduced : Json(nullptr)})}};
}

} // namespace stepprof::viewer
