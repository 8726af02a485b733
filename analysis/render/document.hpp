#pragma once

#include <nlohmann/json_fwd.hpp>

#include <memory>
#include <string>

namespace stepprof::render {

using Json = nlohmann::ordered_json;

/// A result for scripts. The CSV is made from the JSON's rows, so the two cannot disagree.
class Document {
public:
    /// `columns` is a row with every field that a row can have, which gives the CSV its heading
    /// even when there are no rows.
    Document(Json object, Json rows, Json columns);

    /// The same where `object` holds the rows, as "rows".
    Document(Json object, Json columns);

    /// One line.
    [[nodiscard]] std::string json() const;

    /// Nested fields are named as in counters.PAPI_TOT_INS.inclusive. The names of a path are
    /// joined by slashes, with a backslash before any slash or backslash of their own.
    [[nodiscard]] std::string csv_heading() const;
    [[nodiscard]] std::string csv_rows() const;

private:
    std::shared_ptr<const Json> object_;
    std::shared_ptr<const Json> rows_;
    std::shared_ptr<const Json> columns_;
};

} // namespace stepprof::render
