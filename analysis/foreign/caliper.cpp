// Caliper's json-split has columns, rows, and a tree of nodes that the rows point into. Its json
// has an object for each row, with the path in one string.

#include "analysis/foreign/import_builder.hpp"
#include "analysis/foreign/parsers.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include <cmath>

namespace stepprof::foreign {
namespace {

using nlohmann::json;

/// The rows of either form.
struct CaliperTable {
    std::vector<std::string> columns;
    std::vector<std::string> units; ///< Empty where none is stated.
    json rows = json::array();
    json nodes;
    std::map<std::string, std::string> globals;

    /// The first of `names` that is a column.
    [[nodiscard]] std::optional<std::size_t>
    find(std::initializer_list<std::string_view> names) const {
        for (const std::string_view name : names) {
            if (const auto found = std::find(columns.begin(), columns.end(), name);
                found != columns.end()) {
                return static_cast<std::size_t>(found - columns.begin());
            }
        }
        return std::nullopt;
    }
};

CaliperTable split_table(json& file) {
    CaliperTable table;
    for (const char* field : {"data", "columns", "nodes"}) {
        if (!file.contains(field) || !file[field].is_array()) {
            throw Error{
                fmt::format("it is not a profile of Caliper's: it has no list '{}'", field)};
        }
    }
    table.columns = file["columns"];
    for (const json& facts : file.value("column_metadata", json::array())) {
        table.units.push_back(facts.value("attribute.unit", facts.value("time.unit", "")));
    }
    table.rows = std::move(file["data"]);
    table.nodes = std::move(file["nodes"]);
    for (const auto& [key, value] : file.items()) {
        if (value.is_string() && !key.starts_with("starttime.") && key != "opts:output") {
            table.globals[key] = value;
        }
    }
    return table;
}

CaliperTable record_table(const json& records) {
    constexpr std::size_t most_columns = 1000;
    CaliperTable table;
    for (const json& record : records) {
        for (const auto& [key, value] : record.items()) {
            if (!table.find({key})) {
                table.columns.push_back(key);
            }
        }
        if (!record.is_object() || table.columns.size() > most_columns) {
            throw Error{"it is not a profile of Caliper's: its items are not records"};
        }
    }
    for (const json& record : records) {
        json& row = table.rows.emplace_back(json::array());
        for (const std::string& column : table.columns) {
            row.push_back(record.contains(column) && record[column].is_primitive() ? record[column]
                                                                                   : json{});
        }
    }
    return table;
}

class CaliperConverter {
public:
    explicit CaliperConverter(const CaliperTable& table)
        : table_{table}, path_{table.find(
                             {"path", "prop:nested", "region", "annotation", "function"})},
          time_{
              table.find({"time", "sum#time.duration", "sum#sum#time.duration", "time.duration",
                          "sum#time.duration.ns", "sum#sum#time.duration.ns", "time.duration.ns"})},
          calls_{table.find({"Calls", "sum#region.count", "sum#sum#region.count"})},
          rank_{table.find({"mpi.rank", "rank"})}, thread_{table.find({"omp.thread.id"})},
          builder_{counters(), {calls_.has_value(), time_.has_value()}} {}

    model::Snapshot convert() && {
        if (!path_ || (!time_ && counters_.empty())) {
            throw Error{fmt::format("it has no column of {}; its columns are {}",
                                    path_ ? "exclusive times" : "paths",
                                    elided(printable(joined(table_.columns, ", ")), 200))};
        }
        for (const json& row : table_.rows) {
            if (!row.is_array() || row.size() != table_.columns.size()) {
                throw Error{"a row does not have a figure for each column"};
            }
        }
        const long double unit = time_ ? time_unit(*time_) : 0;
        std::optional<model::ProcessKey> first;
        for (const json& row : table_.rows) {
            model::Sample sample;
            sample.key = {{to_number(figure(row, rank_), "rank"), 0},
                          to_number(figure(row, thread_), "thread")};
            sample.path = path_of(row[*path_]);
            sample.calls = figure(row, calls_);
            sample.exclusive = figure(row, time_, unit);
            for (const std::size_t column : counters_) {
                sample.counts.push_back(row[column].is_null() ? model::kNotMeasured
                                                              : figure(row, column));
            }
            first = std::min(first.value_or(sample.key.owner), sample.key.owner);
            builder_.add_sample(std::move(sample));
        }
        for (const auto& [key, value] : table_.globals) {
            builder_.add_metadata(first.value_or(model::ProcessKey{}), key, value);
        }
        return std::move(builder_).finish();
    }

private:
    std::vector<std::string> counters() {
        std::vector<std::string> names;
        for (std::size_t i = 0; i < table_.columns.size(); ++i) {
            const std::string& column = table_.columns[i];
            if (const std::size_t name = column.find("papi.");
                name != std::string::npos && (name == 0 || column.starts_with("sum#"))) {
                counters_.push_back(i);
                names.push_back(column.substr(name + std::string_view{"papi."}.size()));
            }
        }
        return names;
    }

    /// In nanoseconds. Caliper's versions that state no unit have either whole microseconds or
    /// seconds.
    long double time_unit(std::size_t column) {
        const std::map<std::string, Nanoseconds> known{
            {"sec", kSecond}, {"msec", kMillisecond}, {"usec", kMicrosecond}, {"nsec", 1}};
        if (column < table_.units.size() && !table_.units[column].empty()) {
            if (!known.contains(table_.units[column])) {
                throw Error{"its times have the unknown unit " + quote(table_.units[column])};
            }
            return known.at(table_.units[column]);
        }
        if (table_.columns[column].ends_with(".ns")) {
            return 1;
        }
        if (std::all_of(table_.rows.begin(), table_.rows.end(), [column](const json& row) {
                const double time = row[column].is_number() ? row[column].get<double>() : 0;
                return time == std::round(time);
            })) {
            return kMicrosecond;
        }
        builder_.warn("it states no unit of time; its times have fractions, and count as seconds");
        return kSecond;
    }

    /// 0 where there is none.
    [[nodiscard]] std::int64_t figure(const json& row, std::optional<std::size_t> column,
                                      long double unit = 1) const {
        if (!column || row[*column].is_null()) {
            return 0;
        }
        const json& cell = row[*column];
        const auto number = cell.is_string() ? to_integer(cell.get<std::string>()) : std::nullopt;
        const long double value = cell.is_number() ? cell.get<long double>()
                                                   : static_cast<long double>(number.value_or(-1));
        if (value < 0) {
            throw Error{"its column " + quote(table_.columns[*column]) +
                        " holds something that is no count or time"};
        }
        return to_figure(value * unit);
    }

    model::PathId child(model::PathId parent, std::string name) {
        return builder_.intern({parent, std::move(name), Category::User, "", 0});
    }

    model::PathId path_of(const json& cell, std::size_t depth = 0) {
        model::PathId path = model::kEmptyPath;
        if (cell.is_string()) {
            for (std::string& name : split(cell.get<std::string>(), '/')) {
                path = child(path, std::move(name));
            }
        } else if (!cell.is_null()) {
            if (!cell.is_number_unsigned() || cell >= table_.nodes.size() ||
                depth > model::kDeepestPath) {
                throw Error{"a path refers to a node that is missing, or is its own parent"};
            }
            if (const auto known = paths_.find(cell); known != paths_.end()) {
                return known->second;
            }
            const json& node = table_.nodes[cell.get<std::size_t>()];
            path = node.contains("parent") ? path_of(node["parent"], depth + 1) : path;
            path = paths_[cell] = child(path, node.at("label"));
        }
        return path;
    }

    const CaliperTable& table_;
    std::optional<std::size_t> path_;
    std::optional<std::size_t> time_;
    std::optional<std::size_t> calls_;
    std::optional<std::size_t> rank_;
    std::optional<std::size_t> thread_;
    std::vector<std::size_t> counters_;
    ImportBuilder builder_;
    std::map<std::size_t, model::PathId> paths_; ///< Of the nodes.
};

/// Without the library's number for it.
std::string reason_of(const json::exception& error) {
    const std::string_view text = error.what();
    return elided(printable(text.substr(text.find(' ') + 1)), 160);
}

} // namespace

model::Snapshot parse_caliper(std::string_view text) {
    // The library copies nested values by recursion.
    const auto limit_depth = [](int depth, json::parse_event_t /*event*/, json& /*value*/) {
        constexpr int deepest = 32;
        return depth <= deepest
                   ? true
                   : throw Error{"it is not a profile of Caliper's: it nests too deeply"};
    };
    try {
        json file = json::parse(text, limit_depth);
        return CaliperConverter{file.is_array() ? record_table(file) : split_table(file)}.convert();
    } catch (const json::parse_error& error) {
        throw Error{(error.byte > text.size() ? "it is cut short: " : "it is not JSON: ") +
                    reason_of(error)};
    } catch (const json::exception& error) {
        throw Error{"it is not a profile of Caliper's: " + reason_of(error)};
    }
}

} // namespace stepprof::foreign
