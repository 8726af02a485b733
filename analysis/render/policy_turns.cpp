#include "analysis/render/policy_turns.hpp"

#include "analysis/render/json_values.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::render {

std::string turn_lines(const policy::Turn& turn, const Terminal& terminal) {
    std::vector<std::string> inputs;
    for (const auto& [name, number] : turn.inputs) {
        inputs.push_back(name + " " + format_number(number));
    }
    std::string text;
    for (const policy::Change& change : turn.changes) {
        text += terminal.paragraph(
            fmt::format("step {}: {}, so {} {} → {}; {}", turn.step, joined(inputs, ", "),
                        printable(change.setting.actuator), format_number(change.before),
                        format_number(change.setting.value), change.outcome));
    }
    return text;
}

Document turn_document(const policy::Turn& turn) {
    Json object{{"interval", turn.interval},
                {"phase", turn.phase},
                {"step", turn.step},
                {"inputs", Json::object()},
                {"outputs", Json::object()}};
    for (const auto& [name, number] : turn.inputs) {
        object["inputs"][name] = number;
    }
    for (const auto& [name, number] : turn.outputs) {
        object["outputs"][name] = or_null(number);
    }
    const auto row_of = [](const policy::Change& change) {
        return Json{{"actuator", change.setting.actuator},
                    {"before", change.before},
                    {"after", change.setting.value},
                    {"outcome", change.outcome}};
    };
    Json columns = object;
    columns.update(row_of({}));
    object["rows"] = nullptr;
    const auto rows = [&turn, row_of](const Document::TakeRow& take) {
        for (const policy::Change& change : turn.changes) {
            take(row_of(change));
        }
    };
    return {std::move(object), rows, std::move(columns)};
}

} // namespace stepprof::render
