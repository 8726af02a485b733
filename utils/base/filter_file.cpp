#include "utils/base/filter_file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/text.hpp"
#include "utils/base/toml_tree.hpp"

#include <algorithm>
#include <functional>

namespace stepprof {
namespace {

void add_patterns(const std::string& key, const TomlNode& value, Filter& filter) {
    if (value.kind == TomlNode::Kind::List) {
        for (const TomlNode& pattern : value.children) {
            add_patterns(key, pattern, filter);
        }
    } else {
        about(value.place(), [&] { filter.add(key, value.as_text()); });
    }
}

void add_range(const std::string& key, const TomlNode& value, Filter& filter) {
    std::vector<std::string> pieces;
    if (value.kind == TomlNode::Kind::List && key == "ranks") {
        std::transform(value.children.begin(), value.children.end(), std::back_inserter(pieces),
                       std::mem_fn(&TomlNode::as_text));
    } else {
        pieces.push_back(value.as_text());
    }
    filter.add(key, joined(pieces, ","));
}

} // namespace

void add_toml_rules(std::string_view text, Filter& filter) {
    const TomlNode document = parse_toml(text);
    for (const TomlNode& value : document.children) {
        const std::string key = value.known_key({"include", "exclude", "ranks", "steps", "window"});
        if (key != "include" && key != "exclude") {
            about(value.place(), [&] { add_range(key, value, filter); });
        } else if (value.kind == TomlNode::Kind::Table) {
            for (const TomlNode& patterns : value.children) {
                add_patterns(key + "-" + patterns.known_key({"name", "file", "category"}), patterns,
                             filter);
            }
        } else {
            throw Error{value.place() + ": expected a table, as in [" + key +
                        "] and then name = [\"dot\"]"};
        }
    }
}

void read_filter_file(const std::filesystem::path& path, Filter& filter) {
    about(printable(path.string()), [&] {
        const std::string text = read_typed_file(path);
        Filter result = filter;
        (has_tau_lists(text) ? add_tau_rules : add_toml_rules)(text, result);
        filter = std::move(result);
    });
}

} // namespace stepprof
