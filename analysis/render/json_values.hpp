#pragma once

#include "analysis/render/document.hpp"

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

} // namespace stepprof::render
