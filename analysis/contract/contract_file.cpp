#include "analysis/contract/contract_file.hpp"

#include "analysis/contract/toml_values.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/toml_fields.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <span>

namespace stepprof::contract {
namespace {

using signature::kIntrinsics;

constexpr std::string_view kPreamble =
    "# A performance contract, for `stepprof contract check`. You may edit it.\n"
    "# An interval within one radius of its stage's centroids gets the grade 1, and from two on "
    "0.\n"
    "# 95% of intervals are expected between low and high, which do not change the grade.\n"
    "# Work and time are those of the busiest rank; the other figures are means over the ranks.\n";

Term term_in(const TomlNode& node, double (*value_in)(const TomlNode&)) {
    const Fields fields{node, {"centroid", "radius", "low", "high"}};
    Term term{value_in(fields.at("centroid")), fraction_in(fields.at("radius")), std::nullopt};
    if (term.radius < 0.001) {
        throw mistake_in(fields.at("radius"), "it has to be at least 0.1%");
    }
    if (fields.find("low") != nullptr || fields.find("high") != nullptr) {
        term.bounds = {value_in(fields.at("low")), value_in(fields.at("high"))};
        if (term.bounds->low > term.bounds->high) {
            throw mistake_in(node, "low is above high");
        }
    }
    return term;
}

Stage stage_in(const TomlNode& table) {
    std::vector<std::string> keys{"phase", "steps", "intervals", "time", "rate", "waiting"};
    for (const signature::Intrinsic& intrinsic : kIntrinsics) {
        keys.emplace_back(intrinsic.name);
    }
    const Fields fields{table, keys};
    Stage stage;
    stage.phase = text_in(fields.at("phase"));
    stage.line = fields.at("phase").line;
    if (const TomlNode* steps = fields.find("steps")) {
        const std::string range = text_in(*steps);
        stage.steps = about(steps->place(), [&] { return parse_steps(range); });
    }
    stage.intervals = fields.get("intervals", count_in).value_or(1);
    for (std::size_t i = 0; i < kIntrinsics.size(); ++i) {
        stage.intrinsics[i] = fields.get(std::string{kIntrinsics[i].name},
                                         [](const auto& node) { return term_in(node, amount_in); });
    }
    stage.time = term_in(fields.at("time"), duration_in);
    stage.rate = fields.get("rate", rate_in);
    if (stage.rate && stage.centroid(signature::kWork) == 0) {
        throw mistake_in(fields.at("rate"), "it is work per second, and the stage has no work");
    }
    stage.waiting = fields.get("waiting", fraction_in).value_or(0);
    if (stage.waiting > 1) {
        throw mistake_in(fields.at("waiting"), "it is a share of the time, so at most 100%");
    }
    return stage;
}

Projection projection_in(const TomlNode& node) {
    return static_cast<Projection>(choice_in(node, kProjectionWords));
}

/// To TOML, [[stage]] and [[Stage]] are two lists.
void join_stages(TomlNode& document) {
    const auto is_stages = [](const TomlNode& member) {
        return member.kind == TomlNode::Kind::List && lower_case(member.key) == "stage";
    };
    std::vector<TomlNode>& members = document.children;
    const auto first =
        std::stable_partition(members.begin(), members.end(), std::not_fn(is_stages));
    if (members.end() - first < 2) {
        return;
    }
    std::vector<TomlNode>& stages = first->children;
    for (const TomlNode& other : std::span{first + 1, members.end()}) {
        stages.insert(stages.end(), other.children.begin(), other.children.end());
    }
    std::sort(stages.begin(), stages.end(),
              [](const auto& left, const auto& right) { return left.line < right.line; });
    members.erase(first + 1, members.end());
}

void read_heading(const Fields& fields, Contract& contract) {
    if (const TomlNode* clock = fields.find("clock")) {
        const std::string word = text_in(*clock);
        if (const auto counter = about(clock->place(), [&] { return clock_named(word); })) {
            contract.clock = {*counter, clock->line};
        }
    }
    if (const TomlNode* work = fields.find("work")) {
        contract.work = {text_in(*work), work->line};
    }
    if (const auto ranks = fields.get("ranks", count_in)) {
        contract.ranks = static_cast<Rank>(*ranks);
    }
    contract.threshold = fields.get("threshold", amount_in).value_or(contract.threshold);
    if (contract.threshold > 1) {
        throw mistake_in(fields.at("threshold"), "it is a grade, so at most 1");
    }
    contract.projection = fields.get("projection", projection_in).value_or(Projection::None);
    contract.machine = fields.get("machine", machine_in);
}

std::string term_line(std::string_view key, const Term& term, std::string (*value_text)(double)) {
    const std::string bounds =
        term.bounds ? fmt::format(", low = {}, high = {}", value_text(term.bounds->low),
                                  value_text(term.bounds->high))
                    : "";
    return fmt::format("{} = {{ centroid = {}, radius = {}{} }}\n", key, value_text(term.centroid),
                       toml_percent(term.radius), bounds);
}

std::string stage_text(const Stage& stage) {
    const auto end = [](std::int64_t step, std::int64_t open) {
        return step == open ? "" : std::to_string(step);
    };
    std::string text = "\n[[stage]]\nphase = " + toml_text(stage.phase) + "\n";
    if (stage.steps != Range{}) {
        text += fmt::format("steps = \"{}:{}\"\n", end(stage.steps.first, Range{}.first),
                            end(stage.steps.last, Range{}.last));
    }
    text += fmt::format("intervals = {}\n", stage.intervals);
    for (std::size_t i = 0; i < kIntrinsics.size(); ++i) {
        if (const std::optional<Term>& term = stage.intrinsics[i]) {
            text += term_line(kIntrinsics[i].name, *term, toml_number);
        }
    }
    text += term_line("time", stage.time, toml_duration);
    text += stage.rate ? "rate = " + toml_number(*stage.rate) + "\n" : "";
    return text + (stage.waiting >= 0.001 ? "waiting = " + toml_percent(stage.waiting) + "\n" : "");
}

} // namespace

std::optional<std::string> clock_named(const std::string& word) {
    std::string name{trimmed(word)};
    if (lower_case(name) == "wall") {
        return std::nullopt;
    }
    if (!is_clock(name)) {
        const auto nearest = nearest_word(name, {"wall", "perf::TASK-CLOCK", "perf::CPU-CLOCK"});
        throw Error{quote(name) + " is not a clock; " +
                    (nearest ? "did you mean " + *nearest + "?"
                             : "give wall, or a counter of CPU time such as perf::TASK-CLOCK")};
    }
    return name;
}

Contract parse_contract(std::string_view text) {
    TomlNode document = parse_toml(text);
    join_stages(document);
    const bool has_version = check_version(document, kFormatVersion);
    const Fields fields{
        document,
        {"version", "clock", "work", "ranks", "threshold", "projection", "machine", "stage"}};
    if (!has_version) {
        throw Error{fmt::format("a contract begins with the line version = {}", kFormatVersion)};
    }
    Contract contract;
    read_heading(fields, contract);
    const TomlNode* stages = fields.find("stage");
    if (stages == nullptr || stages->children.empty()) {
        throw Error{"it has no [[stage]]"};
    }
    if (stages->kind != TomlNode::Kind::List) {
        throw mistake_in(*stages, "begin each stage with [[stage]], in double brackets");
    }
    for (const TomlNode& table : stages->children) {
        const Stage& stage = contract.stages.emplace_back(stage_in(table));
        if (stage.intrinsics[signature::kWork] && !contract.work) {
            throw mistake_in(table, "the stage has work, so name its value at the top of the file, "
                                    "as in work = \"flops\"");
        }
    }
    return contract;
}

Contract read_contract(const std::filesystem::path& path) {
    return about(printable(path.string()), [&] { return parse_contract(read_typed_file(path)); });
}

std::string contract_text(const Contract& contract) {
    std::string text =
        fmt::format("{}version = {}\nclock = {}\n", kPreamble, kFormatVersion,
                    toml_text(contract.clock ? contract.clock->name : std::string{"wall"}));
    text += contract.work ? "work = " + toml_text(contract.work->name) + "\n" : "";
    text += contract.ranks ? fmt::format("ranks = {}\n", *contract.ranks) : "";
    text += "threshold = " + toml_number(contract.threshold) + "\n";
    if (contract.projection != Projection::None) {
        const auto word = kProjectionWords.at(static_cast<std::size_t>(contract.projection));
        text += "projection = " + toml_text(word) + "\n";
    }
    text += contract.machine ? "\n[machine]\n" + machine_text(*contract.machine) : "";
    for (const Stage& stage : contract.stages) {
        text += stage_text(stage);
    }
    return text;
}

} // namespace stepprof::contract
