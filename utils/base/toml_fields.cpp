#include "utils/base/toml_fields.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stepprof {
namespace {

using Kind = TomlNode::Kind;

std::string subject_of(const TomlNode& node) {
    return node.key.empty() ? node.place() : node.place() + ": " + printable(node.key);
}

} // namespace

Error mistake_in(const TomlNode& node, const std::string& problem) {
    return Error{subject_of(node) + ": " + problem};
}

Fields::Fields(const TomlNode& table, const std::vector<std::string>& known) : table_{table} {
    if (table.kind != Kind::Table) {
        throw mistake_in(table, "expected a table with the keys " + joined(known, ", "));
    }
    for (const TomlNode& member : table.children) {
        const auto [earlier, is_new] = members_.try_emplace(member.known_key(known), &member);
        if (!is_new) {
            throw mistake_in(member, "it is given on " + earlier->second->place() + " too");
        }
    }
}

const TomlNode* Fields::find(const std::string& key) const {
    const auto member = members_.find(key);
    return member != members_.end() ? member->second : nullptr;
}

const TomlNode& Fields::at(const std::string& key) const {
    const TomlNode* member = find(key);
    if (member == nullptr) {
        throw mistake_in(table_, "the key " + key + " is missing");
    }
    return *member;
}

std::string text_in(const TomlNode& node) {
    return about(subject_of(node), [&] { return node.as_text(); });
}

double amount_in(const TomlNode& node) {
    constexpr double largest = 1e100;
    const bool numeric = node.kind == Kind::Integer || node.kind == Kind::Real;
    if (!numeric || std::isnan(node.number) || node.number < 0 || node.number > largest) {
        throw mistake_in(node, "expected a number of at least 0, without quotes, as in 2.5e9");
    }
    return node.number;
}

double rate_in(const TomlNode& node) {
    constexpr double least = 1e-100;
    if (amount_in(node) < least) {
        throw mistake_in(node, "expected a number above 0");
    }
    return node.number;
}

std::int64_t count_in(const TomlNode& node) {
    return about(subject_of(node), [&] {
        return parse_count(node.kind == Kind::Real ? fmt::format("{}", node.number) : node.text);
    });
}

double duration_in(const TomlNode& node) {
    if (node.kind != Kind::Text || to_real(node.text)) {
        throw mistake_in(node, "expected a time with its unit, in quotes, as in \"35 ms\"");
    }
    // The tables print a micro sign, and people copy from them.
    std::string text = node.text;
    for (const std::string_view micro : {"µ", "μ"}) {
        if (const std::size_t at = text.find(micro); at != std::string::npos) {
            text.replace(at, micro.size(), "u");
        }
    }
    return static_cast<double>(about(subject_of(node), [&] { return parse_duration(text); }));
}

double fraction_in(const TomlNode& node) {
    if (node.kind != Kind::Text || !trimmed(node.text).ends_with('%')) {
        throw mistake_in(node, "expected a percentage in quotes, as in \"20%\"");
    }
    return about(subject_of(node), [&] { return parse_percent(node.text); });
}

std::size_t choice_in(const TomlNode& node, std::span<const std::string_view> choices) {
    const std::vector<std::string> words{choices.begin(), choices.end()};
    const std::string word = lower_case(trimmed(text_in(node)));
    const auto found = std::find(words.begin(), words.end(), word);
    if (found == words.end()) {
        const auto nearest = nearest_word(word, words);
        throw mistake_in(
            node, quote(text_in(node)) + " is not known; " +
                      (nearest ? "did you mean " + *nearest + "?" : "use " + joined(words, ", ")));
    }
    return static_cast<std::size_t>(found - words.begin());
}

bool check_version(const TomlNode& document, int latest) {
    for (const TomlNode& member : document.children) {
        if (lower_case(member.key) != "version") {
            continue;
        }
        if (count_in(member) > latest) {
            throw mistake_in(member, fmt::format("this stepprof reads version {}, not {}", latest,
                                                 count_in(member)));
        }
        return true;
    }
    return false;
}

} // namespace stepprof
