#include "utils/base/toml_tree.hpp"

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

TomlNode plain_node(const toml::node& source) {
    TomlNode node;
    node.line = source.source().begin.line;
    if (const toml::table* table = source.as_table()) {
        node.kind = TomlNode::Kind::Table;
        for (const auto& [key, value] : *table) {
            node.children.emplace_back(plain_node(value)).key = key.str();
        }
    } else if (const toml::array* list = source.as_array()) {
        node.kind = TomlNode::Kind::List;
        std::transform(list->begin(), list->end(), std::back_inserter(node.children), plain_node);
    } else if (const auto* text = source.as_string()) {
        node.kind = TomlNode::Kind::Text;
        node.text = text->get();
    } else if (const auto* integer = source.as_integer()) {
        node.kind = TomlNode::Kind::Integer;
        node.text = std::to_string(integer->get());
        node.number = static_cast<double>(integer->get());
    } else if (const auto* real = source.as_floating_point()) {
        node.kind = TomlNode::Kind::Real;
        node.number = real->get();
    }
    return node;
}

} // namespace

std::string TomlNode::known_key(const std::vector<std::string>& known) const {
    std::string word = lower_case(key);
    if (std::find(known.begin(), known.end(), word) == known.end()) {
        const auto nearest = nearest_word(word, known);
        throw Error{
            place() + ": " + quote(key) + " is not a key here; " +
            (nearest ? "did you mean " + *nearest + "?" : "they are " + joined(known, ", "))};
    }
    return word;
}

std::string TomlNode::as_text() const {
    if (kind != Kind::Text && kind != Kind::Integer) {
        throw Error{"expected a text in quotes"};
    }
    return text;
}

TomlNode parse_toml(std::string_view text) {
    try {
        return plain_node(toml::parse(text));
    } catch (const toml::parse_error& error) {
        throw Error{"line " + std::to_string(error.source().begin.line) + ": " +
                    printable(error.description())};
    }
}

std::string read_typed_file(const std::filesystem::path& path) {
    std::error_code error;
    const auto text =
        std::filesystem::is_regular_file(path, error) ? read_file(path) : std::nullopt;
    if (!text) {
        throw error ? SystemError{"cannot read it", error.value()}
                    : Error{"not a file that can be read"};
    }
    if (text->find('\0') != std::string::npos) {
        throw Error{"it is not UTF-8 text; is it saved as UTF-16?"};
    }
    constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
    return text->substr(text->starts_with(byte_order_mark) ? byte_order_mark.size() : 0);
}

} // namespace stepprof
