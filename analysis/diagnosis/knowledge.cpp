#include "analysis/diagnosis/knowledge.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/toml_fields.hpp"

#include <algorithm>
#include <array>

namespace stepprof::diagnosis {
namespace {

constexpr int kKnowledgeVersion = 1;

struct PolicyText {
    std::string_view name;
    std::string_view text;
};

constexpr auto kPolicies = std::to_array<PolicyText>({
#include "policies.inc"
});

double size_in(const TomlNode& node) {
    try {
        return static_cast<double>(parse_size(node.as_text()));
    } catch (const Error& error) {
        throw mistake_in(node, error.what());
    }
}

double positive_size_in(const TomlNode& node) {
    if (size_in(node) < 1) {
        throw mistake_in(node, "expected a size above 0");
    }
    return size_in(node);
}

struct ThresholdRow {
    std::string_view key;
    double Thresholds::*member;
    double (*read)(const TomlNode&);
};

constexpr auto kThresholdRows = std::to_array<ThresholdRow>({
    {"recoverable", &Thresholds::recoverable, fraction_in},
    {"least_time", &Thresholds::least_time, duration_in},
    {"waiting", &Thresholds::waiting, fraction_in},
    {"unexplained", &Thresholds::unexplained, fraction_in},
    {"uneven", &Thresholds::uneven, fraction_in},
    {"moving", &Thresholds::moving, fraction_in},
    {"io", &Thresholds::io, fraction_in},
    {"small_io", &Thresholds::small_io, size_in},
    {"small_message", &Thresholds::small_message, size_in},
    {"large_message", &Thresholds::large_message, size_in},
    {"latency", &Thresholds::latency, duration_in},
    {"bandwidth", &Thresholds::bandwidth, positive_size_in},
    {"growth", &Thresholds::growth, fraction_in},
    {"efficiency", &Thresholds::efficiency, fraction_in},
    {"hot", &Thresholds::hot, fraction_in},
    {"hysteresis", &Thresholds::hysteresis, fraction_in},
});

void read_thresholds(const TomlNode& table, Thresholds& thresholds) {
    std::vector<std::string> keys;
    keys.reserve(kThresholdRows.size());
    for (const ThresholdRow& row : kThresholdRows) {
        keys.emplace_back(row.key);
    }
    const Fields fields{table, keys};
    for (const auto& [key, member, read] : kThresholdRows) {
        thresholds.*member = fields.get(std::string{key}, read).value_or(thresholds.*member);
    }
}

std::string name_in(const TomlNode& node) {
    if (trimmed(text_in(node)).empty()) {
        throw mistake_in(node, "it is empty");
    }
    return std::string{trimmed(text_in(node))};
}

std::optional<std::size_t> choice_of(const Fields& fields, const std::string& key,
                                     std::initializer_list<std::string_view> words) {
    return fields.get(key, [words](const TomlNode& node) { return choice_in(node, words); });
}

/// A list's items, or the node itself if it is no list.
std::vector<TomlNode> items_in(const TomlNode* node) {
    if (node == nullptr) {
        return {};
    }
    return node->kind == TomlNode::Kind::List ? node->children : std::vector{*node};
}

ControlRule rule_in(const TomlNode& table, std::string origin) {
    const Fields fields{table, {"goal", "fault", "hypotheses", "use", "avoid"}};
    const TomlNode* use = fields.find("use");
    const TomlNode* avoid = fields.find("avoid");
    if ((use == nullptr) == (avoid == nullptr)) {
        throw mistake_in(table, "a rule has either use or avoid, with the name of a method");
    }
    const auto which = choice_of(fields, "hypotheses", {"key", "others", "all"}).value_or(2);
    return {std::move(origin),
            lower_case(name_in(fields.at("goal"))),
            fields.get("fault", name_in),
            which < 2 ? std::optional{which == 0} : std::nullopt,
            name_in(use != nullptr ? *use : *avoid),
            avoid != nullptr};
}

Predicate predicate_in(const TomlNode& table, std::string origin) {
    const Fields fields{table, {"name", "region", "when", "recoverable", "advice"}};
    return {std::move(origin),
            name_in(fields.at("name")),
            fields.get("region", name_in).value_or("*"),
            name_in(fields.at("when")),
            fields.get("recoverable", name_in),
            fields.get("advice", text_in).value_or("")};
}

void read_expectation(const TomlNode& table, std::string origin, Knowledge& knowledge) {
    const Fields fields{table, {"region", "under", "of", "follows", "within"}};
    const bool is_share = fields.find("under") != nullptr || fields.find("of") != nullptr;
    if (is_share == (fields.find("follows") != nullptr || fields.find("within") != nullptr)) {
        throw mistake_in(table,
                         "an expectation has either under and perhaps of, or follows and within");
    }
    std::string region = name_in(fields.at("region"));
    if (is_share) {
        knowledge.shares.push_back({std::move(origin), std::move(region),
                                    fraction_in(fields.at("under")), fields.get("of", name_in)});
    } else {
        knowledge.sequences.push_back({std::move(origin), std::move(region),
                                       name_in(fields.at("follows")),
                                       static_cast<Nanoseconds>(duration_in(fields.at("within")))});
    }
}

void read_control(const Fields& fields, Knowledge& knowledge) {
    if (const auto search =
            choice_of(fields, "search", {"breadth-first", "depth-first", "exhaustive"})) {
        knowledge.search = static_cast<Search>(*search);
    }
    if (const auto plan = choice_of(fields, "plan", {"first", "as-needed"})) {
        knowledge.plans_first = *plan == 0;
    }
    if (const auto mode = choice_of(fields, "mode", {"offline", "live"})) {
        knowledge.is_live = *mode == 1;
    }
    knowledge.window = fields.get("window", count_in).value_or(knowledge.window);
    for (const TomlNode& key : items_in(fields.find("key"))) {
        knowledge.keys.push_back(split(name_in(key), '/'));
    }
    for (const TomlNode& wait : items_in(fields.find("waits"))) {
        knowledge.waits.push_back(name_in(wait));
    }
}

} // namespace

std::vector<std::string> policy_names() {
    std::vector<std::string> names;
    names.reserve(kPolicies.size());
    for (const PolicyText& policy : kPolicies) {
        names.emplace_back(policy.name);
    }
    return names;
}

Knowledge built_in_policy(const std::string& name) {
    Knowledge knowledge = name == kDefaultPolicy ? Knowledge{} : built_in_policy();
    for (const PolicyText& policy : kPolicies) {
        if (policy.name == name) {
            add_knowledge(policy.text, "policy " + name, knowledge);
            knowledge.policy = name;
            return knowledge;
        }
    }
    throw Error{quote(name) + " is not one of " + joined(policy_names(), ", ")};
}

void add_knowledge(std::string_view text, const std::string& origin, Knowledge& knowledge) {
    about(origin, [&] {
        const TomlNode document = parse_toml(text);
        check_version(document, kKnowledgeVersion);
        const Fields fields{document,
                            {"version", "search", "plan", "mode", "window", "key", "waits",
                             "thresholds", "rule", "hypothesis", "expect"}};
        const auto place = [&origin](const TomlNode& node) { return origin + ": " + node.place(); };
        read_control(fields, knowledge);
        if (const TomlNode* thresholds = fields.find("thresholds")) {
            read_thresholds(*thresholds, knowledge.thresholds);
        }
        std::ptrdiff_t added = 0;
        for (const TomlNode& rule : items_in(fields.find("rule"))) {
            knowledge.rules.insert(knowledge.rules.begin() + added++, rule_in(rule, place(rule)));
        }
        for (const TomlNode& table : items_in(fields.find("hypothesis"))) {
            knowledge.predicates.push_back(predicate_in(table, place(table)));
        }
        for (const TomlNode& table : items_in(fields.find("expect"))) {
            read_expectation(table, place(table), knowledge);
        }
    });
}

void add_knowledge_file(const std::filesystem::path& file, Knowledge& knowledge) {
    add_knowledge(about(file.string(), [&file] { return read_typed_file(file); }), file.string(),
                  knowledge);
}

} // namespace stepprof::diagnosis
