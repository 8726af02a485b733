#include "analysis/render/findings.hpp"
#include "analysis/render/json_values.hpp"
#include "utils/base/estimate.hpp"
#include "utils/base/units.hpp"

namespace stepprof::render {
namespace {

using diagnosis::Finding;

Json sensitivity_object(const std::optional<diagnosis::Sensitivity>& sensitivity) {
    if (!sensitivity) {
        return nullptr;
    }
    return {{"estimate", sensitivity->estimate},
            {"error", sensitivity->error},
            {"critical", or_null(sensitivity->is_critical())}};
}

Json waiting_object(const std::optional<diagnosis::SyncObject>& object) {
    if (!object) {
        return nullptr;
    }
    return {{"path", object->path},
            {"ranks", object->ranks},
            {"time_ns", nearest_time(object->time)},
            {"site", object->site ? site_object(*object->site) : Json(nullptr)}};
}

Json finding_object(const Finding& finding) {
    const diagnosis::Component& component = finding.component;
    const Range steps = component.steps.value_or(Range{});
    return {{"fault", finding.fault},
            {"path", component.path},
            {"ranks", component.ranks},
            {"recoverable_ns", or_null(finding.recoverable)},
            {"evidence", finding.evidence},
            {"share", or_null(finding.share())},
            {"summary", finding.summary()},
            {"threads", component.threads},
            {"phase", or_null(component.phase)},
            {"first_step", steps.first != Range{}.first ? Json(steps.first) : Json(nullptr)},
            {"last_step", steps.last != Range{}.last ? Json(steps.last) : Json(nullptr)},
            {"file", if_known(finding.file)},
            {"line", if_known(finding.line)},
            {"similar", finding.similar},
            {"object", waiting_object(component.object)},
            {"sensitivity", sensitivity_object(finding.sensitivity)},
            {"advice", if_known(finding.advice)},
            {"command", finding.command}};
}

template <class Item, class Make>
Json list_of(const std::vector<Item>& items, Make make) {
    Json list = Json::array();
    for (const Item& item : items) {
        list.push_back(make(item));
    }
    return list;
}

Json check_object(const diagnosis::Check& check) {
    return {{"verdict", word_for(check.verdict)},
            {"saved_ns", check.saved},
            {"left_ns", or_null(check.left)},
            {"reason", if_known(check.obstacle)},
            {"finding", finding_object(check.finding)}};
}

Json move_object(const diagnosis::Move& move) {
    constexpr auto kinds = std::to_array<std::string_view>({"goal", "method", "action"});
    return {{"kind", kinds.at(static_cast<std::size_t>(move.kind))},
            {"depth", move.depth},
            {"text", move.text},
            {"done", move.is_done},
            {"outcome", if_known(move.outcome)}};
}

} // namespace

Document diagnosis_document(const diagnosis::Diagnosis& diagnosis, bool with_moves) {
    const auto hotspot_object = [&diagnosis](const diagnosis::Hotspot& spot) {
        return Json{{"path", spot.path},
                    {"exclusive_ns", spot.time},
                    {"share", ratio(spot.time, diagnosis.elapsed)},
                    {"estimated", spot.is_sampled},
                    {"file", if_known(spot.file)},
                    {"line", if_known(spot.line)},
                    {"sensitivity", sensitivity_object(spot.sensitivity)}};
    };
    const auto gap_object = [](const diagnosis::Gap& gap) {
        return Json{
            {"faults", gap.faults}, {"reason", gap.reason}, {"remedy", if_known(gap.remedy)}};
    };
    const bool has_run = !diagnosis.run.empty();
    Json object{{"findings", list_of(diagnosis.findings, finding_object)},
                {"hotspots", list_of(diagnosis.hotspots, hotspot_object)},
                {"untested", list_of(diagnosis.untested, gap_object)},
                {"in_slack", list_of(diagnosis.in_slack, finding_object)},
                {"checks", list_of(diagnosis.checks, check_object)},
                {"policy", diagnosis.policy},
                {"run", if_known(diagnosis.run)},
                {"running", diagnosis.is_running},
                {"elapsed_ns", has_run ? Json(diagnosis.elapsed) : Json(nullptr)},
                {"runs", diagnosis.runs},
                {"commands", diagnosis.commands},
                {"warnings", diagnosis.warnings}};
    if (with_moves) {
        object["trace"] = list_of(diagnosis.moves, move_object);
    }
    const auto flat = [](const Finding& finding) {
        Json row = finding_object(finding);
        row["evidence"] = joined(finding.evidence, " ");
        for (const char* nested : {"similar", "object", "sensitivity"}) {
            row.erase(nested);
        }
        return row;
    };
    const auto rows = [&diagnosis, flat](const Document::TakeRow& take) {
        for (const Finding& finding : diagnosis.findings) {
            take(flat(finding));
        }
    };
    return {std::move(object), rows, flat({})};
}

} // namespace stepprof::render
