#pragma once

#include <span>
#include <string>
#include <string_view>

namespace stepprof::viewer {

std::string base64(std::string_view bytes);

/// Four bytes each, the lowest first. It takes half the room of JSON's numbers, and can hold NaN.
std::string base64_floats(std::span<const float> numbers);

} // namespace stepprof::viewer
