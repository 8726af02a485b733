#pragma once

#include <nlohmann/json_fwd.hpp>

#include <functional>
#include <memory>
#include <string>
#include <string_view>

namespace stepprof::render {

using Json = nlohmann::ordered_json;

/// A result for scripts. The CSV is made from the JSON's rows, so the two cannot disagree. Rows are
/// made as they are written, so the result that they come from has to outlive the document.
class Document {
public:
    using TakeRow = std::function<void(const Json& row)>;
    using Rows = std::function<void(const TakeRow& take)>;
    using Write = std::function<void(std::string_view text)>;

    /// The JSON has the rows in place of the field "rows" of `object`, if there is one. `columns`
    /// is a row with every field that a row can have, which gives the CSV its heading even when
    /// there are no rows. A column that a row lacks is taken from `object`.
    Document(Json object, Rows rows, Json columns);

    /// One line.
    void write_json(const Write& write) const;
    [[nodiscard]] std::string json() const;

    /// Nested fields are named as in counters.PAPI_TOT_INS.inclusive. The names of a path are
    /// joined by slashes, with a backslash before any slash or backslash of their own. A list of
    /// numbers is joined by blanks.
    [[nodiscard]] std::string csv_heading() const;
    void write_csv_rows(const Write& write) const;

private:
    std::shared_ptr<const Json> object_;
    Rows rows_;
    std::shared_ptr<const Json> columns_;
};

} // namespace stepprof::render
