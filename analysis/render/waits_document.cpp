#include "analysis/render/json_values.hpp"
#include "analysis/render/traces.hpp"

namespace stepprof::render {
namespace {

Json site_or_null(const std::optional<model::Site>& site) {
    return site ? site_object(*site) : Json(nullptr);
}

Json wait_row(const trace::Waits::Row& row) {
    return {{"kind", word_for(row.kind)},
            {"rank", row.waiter.rank},
            {"path", row.waiter.path},
            {"site", site_or_null(row.waiter.site)},
            {"cause_rank", row.cause.rank},
            {"cause_path", row.cause.path},
            {"cause_site", site_or_null(row.cause.site)},
            {"count", row.count},
            {"wait_ns", row.time},
            {"longest_ns", row.longest},
            {"longest_at_ns", row.longest_at}};
}

} // namespace

Document waits_document(const trace::Waits& waits) {
    Json object{{"rows", nullptr},
                {"kinds", Json::array()},
                {"causes", Json::array()},
                {"total_wait_ns", waits.time},
                {"mpi_ns", waits.in_mpi},
                {"traced_ns", waits.traced},
                {"summary", summary_object(waits.summary)}};
    for (const auto& [kind, count, time] : waits.kinds) {
        object["kinds"].push_back({{"kind", word_for(kind)}, {"count", count}, {"wait_ns", time}});
    }
    for (const auto& [rank, count, time] : waits.causes) {
        object["causes"].push_back({{"rank", rank}, {"count", count}, {"wait_ns", time}});
    }
    const auto rows = [&waits](const Document::TakeRow& take) {
        for (const trace::Waits::Row& row : waits.rows) {
            take(wait_row(row));
        }
    };
    trace::Waits::Row columns;
    columns.waiter.site = columns.cause.site = model::Site{};
    return {std::move(object), rows, wait_row(columns)};
}

} // namespace stepprof::render
