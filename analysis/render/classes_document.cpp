#include "analysis/render/classes.hpp"
#include "analysis/render/json_values.hpp"

namespace stepprof::render {
namespace {

using signature::Classification;

Json window_object(const signature::Window& window) {
    return {{"phase", if_known(window.phase)},
            {"step", window.first_step},
            {"last_step", window.last_step}};
}

Json class_row(const signature::RunClasses& run, bool by_step, std::size_t number) {
    const Classification& all = by_step ? run.of_windows : run.of_ranks;
    const signature::Class& found = all.classes[number];
    const auto name = [&](std::size_t member) {
        return by_step ? Json(run.windows[member].first_step) : Json(run.ranks[member]);
    };
    Json row{{"class", number},
             {"size", found.members.size()},
             {"representative", name(found.representative)}};
    if (by_step) {
        row["phase"] = if_known(run.windows[found.representative].phase);
    }
    Json& members = row[by_step ? "steps" : "ranks"];
    for (const std::size_t member : found.members) {
        members.push_back(name(member));
    }
    row["radius"] = found.radius;
    row["centroid"] = Json::object();
    for (std::size_t i = 0; i < found.centroid.size(); ++i) {
        row["centroid"][all.points.metrics[i].name()] = found.centroid[i];
    }
    return row;
}

Json relevance_list(const Classification& all) {
    Json list = Json::array();
    for (const signature::Relevance::Row& row : all.relevance.rows) {
        list.push_back({{"name", all.points.metrics[row.metric].name()},
                        {"spread", row.spread},
                        {"explains", row.explains},
                        {"separates", row.separates}});
    }
    return list;
}

} // namespace

Document classes_document(const signature::RunClasses& run, bool by_step) {
    const Classification& all = by_step ? run.of_windows : run.of_ranks;
    Json object{{"by", by_step ? "step" : "rank"},
                {"rows", nullptr},
                {"metrics", relevance_list(all)},
                {"components", all.relevance.component_shares},
                {"separation", all.relevance.separation},
                {"epochs", Json::array()},
                {"work", or_null(run.work)},
                {"tolerance", run.query.tolerance},
                {"window_length", run.query.window},
                {"increment", run.query.increment.value_or(run.query.window)}};
    for (const signature::Epoch& epoch : run.epochs) {
        Json item = window_object(epoch.span);
        item["classes"] = epoch.classes;
        item["error_before"] = or_null(epoch.error_before);
        item["error"] = epoch.error;
        object["epochs"].push_back(std::move(item));
    }
    const auto rows = [&run, &all, by_step](const Document::TakeRow& take) {
        for (std::size_t number = 0; number < all.classes.size(); ++number) {
            take(class_row(run, by_step, number));
        }
    };
    return {std::move(object), rows, class_row(run, by_step, 0)};
}

} // namespace stepprof::render
