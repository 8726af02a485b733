#include "analysis/render/document.hpp"

#include "analysis/render/json_values.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::render {
namespace {

using Keys = std::vector<std::string>;

void collect_fields(const Json& object, const Keys& above, std::vector<Keys>& fields) {
    for (const auto& [key, value] : object.items()) {
        Keys keys = above;
        keys.push_back(key);
        if (value.is_object()) {
            collect_fields(value, keys, fields);
        } else {
            fields.push_back(keys);
        }
    }
}

std::vector<Keys> fields_of(const Json& columns) {
    std::vector<Keys> fields;
    collect_fields(columns, {}, fields);
    return fields;
}

std::string text_cell(std::string_view raw) {
    // A line break is safe between quotes. Other control characters could act on a terminal.
    std::string text;
    for (std::size_t start = 0; start <= raw.size();) {
        const std::size_t end = std::min(raw.find('\n', start), raw.size());
        text += printable(raw.substr(start, end - start)) + (end < raw.size() ? "\n" : "");
        start = end + 1;
    }
    // A spreadsheet would run a cell that starts like a formula, and may trim it first.
    if (const auto first = text.find_first_not_of(" \n");
        first < text.size() && first == text.find_first_of("=+-@")) {
        text.insert(text.begin(), '\'');
    }
    if (text.find_first_of(",;\"\n") == std::string::npos) {
        return text;
    }
    std::string quoted = "\"";
    for (const char letter : text) {
        quoted.append(letter == '"' ? 2 : 1, letter);
    }
    return quoted + "\"";
}

std::string path_text(const Json& path) {
    std::vector<std::string> names;
    for (const Json& name : path) {
        std::string& escaped = names.emplace_back();
        for (const char letter : name.get_ref<const std::string&>()) {
            escaped.append(letter == '/' || letter == '\\' ? "\\" : "").push_back(letter);
        }
    }
    return joined(names, "/");
}

std::string cell(const Json& row, const Keys& keys) {
    const Json* value = &row;
    for (const std::string& key : keys) {
        if (!value->contains(key)) {
            return "";
        }
        value = &value->at(key);
    }
    if (value->is_array() && !value->empty() && value->front().is_number()) {
        std::string list = value->dump();
        std::replace(list.begin(), list.end(), ',', ' ');
        return list.substr(1, list.size() - 2);
    }
    if (value->is_array()) {
        return text_cell(path_text(*value));
    }
    if (value->is_string()) {
        return text_cell(value->get_ref<const std::string&>());
    }
    return value->is_null() ? "" : value->dump();
}

/// Writes what has gathered, once that is worth a system call.
void pass_on(std::string& text, const Document::Write& write) {
    constexpr std::size_t enough = std::size_t{64} << 10U;
    if (text.size() >= enough) {
        write(text);
        text.clear();
    }
}

} // namespace

Document::Document(Json object, Rows rows, Json columns)
    : object_{std::make_shared<const Json>(std::move(object))}, rows_{std::move(rows)},
      columns_{std::make_shared<const Json>(std::move(columns))} {}

void Document::write_json(const Write& write) const {
    std::string text = "{";
    std::string_view before_field;
    for (const auto& [key, value] : object_->items()) {
        text.append(std::exchange(before_field, ",")).append(json_text(key)).append(":");
        if (key != "rows") {
            text += json_text(value);
            continue;
        }
        text += "[";
        std::string_view before_row;
        rows_([&](const Json& row) {
            pass_on(text.append(std::exchange(before_row, ",")).append(json_text(row)), write);
        });
        text += "]";
    }
    write(text + "}\n");
}

std::string Document::json() const {
    std::string line;
    write_json([&line](std::string_view text) { line += text; });
    return line;
}

std::string Document::csv_heading() const {
    std::vector<std::string> names;
    for (const Keys& keys : fields_of(*columns_)) {
        names.push_back(text_cell(joined(keys, ".")));
    }
    return joined(names, ",") + "\n";
}

void Document::write_csv_rows(const Write& write) const {
    const std::vector<Keys> fields = fields_of(*columns_);
    std::string text;
    rows_([&](const Json& row) {
        for (const Keys& keys : fields) {
            text += cell(row.contains(keys.front()) ? row : *object_, keys);
            text += &keys == &fields.back() ? '\n' : ',';
        }
        pass_on(text, write);
    });
    write(text);
}

} // namespace stepprof::render
