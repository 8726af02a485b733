#include "analysis/policy/policy.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/toml_fields.hpp"

#include <algorithm>

namespace stepprof::policy {
namespace {

constexpr int kPolicyVersion = 1;

std::vector<Range> ranks_in(const Fields& fields) {
    const TomlNode* node = fields.find("ranks");
    const std::string text = node != nullptr ? text_in(*node) : "";
    return node != nullptr ? about(node->place(), [&] { return parse_ranks(text); })
                           : std::vector<Range>{};
}

/// The text of a key that only some kinds of sensor have, and those must.
std::string qualifier_in(const Fields& fields, const std::string& key, bool is_needed) {
    const TomlNode* node = is_needed ? &fields.at(key) : fields.find(key);
    if (node != nullptr && (!is_needed || text_in(*node).empty())) {
        throw mistake_in(*node, is_needed ? "it is empty" : "this kind of sensor has none");
    }
    return node != nullptr ? text_in(*node) : "";
}

Sensor sensor_in(const TomlNode& table) {
    using enum Sensor::Kind;
    const Fields fields{table, {"sensor", "region", "name", "ranks", "over"}};
    const auto kind = static_cast<Sensor::Kind>(choice_in(fields.at("sensor"), Sensor::kKinds));
    const TomlNode* over = fields.find("over");
    return {.kind = kind,
            .region = qualifier_in(fields, "region", Time <= kind && kind <= Counter),
            .name = qualifier_in(fields, "name", kind == Counter || kind == Value),
            .ranks = ranks_in(fields),
            .over =
                static_cast<Sensor::Over>(over != nullptr ? choice_in(*over, Sensor::kOvers) : 0)};
}

Binding binding_in(const TomlNode& table) {
    constexpr auto modes = std::to_array<std::string_view>({"set", "add"});
    const Fields fields{table, {"actuator", "mode", "deadband", "ranks"}};
    const TomlNode* mode = fields.find("mode");
    return {.actuator = qualifier_in(fields, "actuator", true),
            .adds = mode != nullptr && choice_in(*mode, modes) == 1,
            .deadband = fields.get("deadband", amount_in).value_or(0),
            .ranks = ranks_in(fields)};
}

/// The members of the table `input` or `output`, each of which has to name such a variable.
const std::vector<TomlNode>& bound_variables(const TomlNode& table, const fuzzy::RuleBase& rules,
                                             fuzzy::Role role) {
    if (table.kind != TomlNode::Kind::Table || table.children.empty()) {
        throw mistake_in(table, "expected a table for each variable, as in [" +
                                    printable(table.key) + ".NAME]");
    }
    for (const TomlNode& member : table.children) {
        const std::size_t index = about(member.place(), [&] { return rules.index_of(member.key); });
        if (rules.variables[index].role != role) {
            throw mistake_in(member, role == fuzzy::Role::Input ? "it is no input of the rules"
                                                                : "no rule sets it");
        }
    }
    return table.children;
}

Policy policy_in(const TomlNode& document, const std::filesystem::path& folder) {
    check_version(document, kPolicyVersion);
    const Fields fields{document,
                        {"version", "rules", "defuzzifier", "phase", "window", "input", "output"}};
    Policy policy{fuzzy::read_rules(folder / text_in(fields.at("rules")))};
    if (const TomlNode* node = fields.find("defuzzifier")) {
        const std::string name = lower_case(text_in(*node));
        policy.defuzzifier = about(node->place(), [&] { return fuzzy::defuzzifier_named(name); });
    }
    policy.phase = fields.get("phase", text_in);
    policy.window = fields.get("window", count_in).value_or(1);
    for (const TomlNode& input :
         bound_variables(fields.at("input"), policy.rules, fuzzy::Role::Input)) {
        policy.inputs[input.key] = sensor_in(input);
    }
    for (const TomlNode& output :
         bound_variables(fields.at("output"), policy.rules, fuzzy::Role::Output)) {
        const Binding binding = binding_in(output);
        for (const auto& [name, other] : policy.outputs) {
            if (other.actuator == binding.actuator && other.ranks == binding.ranks) {
                throw mistake_in(output, "the output " + name + " has the same actuator and ranks");
            }
        }
        policy.outputs[output.key] = binding;
    }
    for (const fuzzy::Variable& input : policy.rules.inputs()) {
        if (!policy.inputs.contains(input.name)) {
            throw Error{"the rules test " + input.name + ", so it needs a table [input." +
                        input.name + "]"};
        }
    }
    return policy;
}

} // namespace

Policy read_policy(const std::filesystem::path& path) {
    return about(path.string(),
                 [&] { return policy_in(parse_toml(read_typed_file(path)), path.parent_path()); });
}

} // namespace stepprof::policy
