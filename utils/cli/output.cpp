#include "utils/cli/output.hpp"

#include "utils/base/parse.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/shared_options.hpp"

#include <fmt/format.h>

namespace stepprof::cli {

void Output::declare(Arguments& arguments, bool with_markdown) {
    std::vector<std::string> formats{"table", "csv", "json", "markdown"};
    formats.resize(formats.size() - (with_markdown ? 0 : 1));
    declare_choice(arguments, "--format", formats, "How to print the result; a table by default",
                   [this](std::size_t choice) { format_ = static_cast<Format>(choice); });
}

void Output::show(const std::function<std::string(const render::Terminal&)>& table,
                  const std::function<render::Document()>& document, bool is_first) const {
    if (is_table()) {
        return print(table(terminal()));
    }
    const render::Document result = document();
    if (format() == Format::Json) {
        result.write_json(print);
    } else {
        print(is_first ? result.csv_heading() : "");
        result.write_csv_rows(print);
    }
}

void RowLimit::declare(Arguments& arguments) {
    arguments.option(
        "--top", "N",
        fmt::format("Only the N largest rows; a table has {} by default", table_default_),
        [this](const auto& word) { given_ = static_cast<std::size_t>(parse_count(word)); });
}

std::size_t RowLimit::rows(const Output& output) const {
    return given_.value_or(output.is_table() || output.is_markdown()
                               ? table_default_
                               : std::numeric_limits<std::size_t>::max());
}

} // namespace stepprof::cli
