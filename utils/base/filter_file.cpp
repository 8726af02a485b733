#include "utils/base/filter_file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

namespace stepprof {
namespace {

std::string line_of(const toml::source_region& source) {
    return "line " + std::to_string(source.begin.line);
}

/// The key in lower case. Throws an Error unless it is among `known`.
std::string known_key(const toml::key& key, const std::vector<std::string>& known) {
    std::string word = lower_case(key.str());
    if (std::find(known.begin(), known.end(), word) == known.end()) {
        const auto nearest = nearest_word(word, known);
        throw Error{
            line_of(key.source()) + ": " + quote(key.str()) + " is not a key here; " +
            (nearest ? "did you mean " + *nearest + "?" : "they are " + joined(known, ", "))};
    }
    return word;
}

std::string text_of(const toml::node& value) {
    if (const auto* text = value.as_string()) {
        return text->get();
    }
    if (const auto* number = value.as_integer()) {
        return std::to_string(number->get());
    }
    throw Error{"expected a text in quotes"};
}

void add_patterns(const std::string& key, const toml::node& value, Filter& filter) {
    if (const toml::array* list = value.as_array()) {
        for (const toml::node& pattern : *list) {
            add_patterns(key, pattern, filter);
        }
    } else {
        about(line_of(value.source()), [&] { filter.add(key, text_of(value)); });
    }
}

void add_range(const std::string& key, const toml::node& value, Filter& filter) {
    std::vector<std::string> pieces;
    if (const toml::array* list = value.as_array(); list != nullptr && key == "ranks") {
        std::transform(list->begin(), list->end(), std::back_inserter(pieces), text_of);
    } else {
        pieces.push_back(text_of(value));
    }
    filter.add(key, joined(pieces, ","));
}

toml::table parse_toml(std::string_view text) {
    try {
        return toml::parse(text);
    } catch (const toml::parse_error& error) {
        throw Error{line_of(error.source()) + ": " + printable(error.description())};
    }
}

} // namespace

void add_toml_rules(std::string_view text, Filter& filter) {
    const toml::table document = parse_toml(text);
    for (const auto& entry : document) {
        const std::string key =
            known_key(entry.first, {"include", "exclude", "ranks", "steps", "window"});
        const toml::node& value = entry.second;
        if (key != "include" && key != "exclude") {
            about(line_of(value.source()), [&] { add_range(key, value, filter); });
        } else if (const toml::table* lists = value.as_table()) {
            for (const auto& [kind, patterns] : *lists) {
                add_patterns(key + "-" + known_key(kind, {"name", "file", "category"}), patterns,
                             filter);
            }
        } else {
            throw Error{line_of(value.source()) + ": expected a table, as in [" + key +
                        "] and then name = [\"dot\"]"};
        }
    }
}

void read_filter_file(const std::filesystem::path& path, Filter& filter) {
    about(printable(path.string()), [&] {
        std::error_code error;
        const auto contents =
            std::filesystem::is_regular_file(path, error) ? read_file(path) : std::nullopt;
        if (!contents) {
            throw error ? SystemError{"cannot read it", error.value()}
                        : Error{"not a file that can be read"};
        }
        std::string_view text = *contents;
        if (text.find('\0') != std::string_view::npos) {
            throw Error{"it is not UTF-8 text; is it saved as UTF-16?"};
        }
        constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
        text.remove_prefix(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
        Filter result = filter;
        (has_tau_lists(text) ? add_tau_rules : add_toml_rules)(text, result);
        filter = std::move(result);
    });
}

} // namespace stepprof
