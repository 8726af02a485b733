#include "analysis/query/answers.hpp"
#include "analysis/render/control.hpp"
#include "analysis/render/json_values.hpp"

namespace stepprof::render {
namespace {

Json stack_row(const analysis::StackGroup& group) {
    return {{"path", group.path},
            {"ranks", group.ranks},
            {"threads", group.threads},
            {"first_interval", group.intervals.first},
            {"last_interval", group.intervals.last},
            {"shortest_still_ns", group.quiet.first},
            {"longest_still_ns", group.quiet.last},
            {"file", if_known(group.file)},
            {"line", if_known(group.line)}};
}

Json actuator_row(const analysis::ActuatorGroup& group) {
    const auto& [name, value, least, greatest] = group.actuator;
    return {{"name", name},
            {"value", value},
            {"least", least},
            {"greatest", greatest},
            {"ranks", group.ranks}};
}

Json process_row(const std::string& node, const model::Answer& answer) {
    return {{"node", node},
            {"rank", answer.key.rank},
            {"process", answer.key.process},
            {"interval", answer.interval},
            {"regions", answer.regions},
            {"refusal", if_known(answer.refusal)}};
}

} // namespace

Json action_object(const analysis::Action& action) {
    const model::Request& request = action.request;
    Json nodes = Json::array();
    for (const model::Reply& reply : action.replies) {
        nodes.push_back(reply.collector);
    }
    return {{"number", request.number},
            {"action", describe(request)},
            {"origin", request.origin},
            {"issued_unix_ns", request.issued_unix},
            {"outcome", action.outcome()},
            {"obeying_ranks", action.is_done() ? action.obeying_ranks() : std::set<Rank>{}},
            {"due_interval", action.decision ? or_null(action.decision->interval) : Json(nullptr)},
            {"nodes", std::move(nodes)}};
}

Document action_document(const analysis::Action& action) {
    Json object = action_object(action);
    object["silent_nodes"] = action.silent_nodes;
    object["missing_ranks"] = action.missing_ranks;
    object["problems"] = action.problems();
    object["rows"] = nullptr;
    const model::Verb verb = action.request.verb;
    const auto rows = [&action, verb](const Document::TakeRow& take) {
        for (const analysis::StackGroup& group : analysis::group_stacks(action)) {
            take(stack_row(group));
        }
        for (const analysis::ActuatorGroup& group : analysis::group_actuators(action)) {
            take(actuator_row(group));
        }
        for (const model::Reply& reply : action.replies) {
            for (const model::Answer& answer : reply.answers) {
                if (verb != model::Verb::Stacks && verb != model::Verb::Actuators) {
                    take(process_row(reply.collector, answer));
                }
            }
        }
    };
    return {std::move(object), rows,
            verb == model::Verb::Stacks      ? stack_row({})
            : verb == model::Verb::Actuators ? actuator_row({})
                                             : process_row("", {})};
}

} // namespace stepprof::render
