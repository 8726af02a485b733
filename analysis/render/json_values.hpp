#pragma once

#include "analysis/render/document.hpp"
#include "dump/model/snapshot.hpp"
#include "utils/base/text.hpp"

#include <nlohmann/json.hpp>

#include <optional>

namespace stepprof::render {

template <class T>
Json or_null(const std::optional<T>& value) {
    return value ? Json(*value) : Json(nullptr);
}

/// For where 0 or an empty text stands for what is not known.
template <class T>
Json if_known(const T& value) {
    return value != T{} ? Json(value) : Json(nullptr);
}

inline Json site_object(const model::Site& site) {
    return {{"function", if_known(site.function)},
            {"file", if_known(site.file)},
            {"line", if_known(site.line)},
            {"module", if_known(site.module)},
            {"offset", site.offset}};
}

/// On one line, and harmless to a terminal.
inline std::string json_text(const Json& value) {
    return printable_json(value.dump(-1, ' ', false, Json::error_handler_t::replace));
}

} // namespace stepprof::render
