#include "analysis/viewer/base64.hpp"

#include <bit>
#include <cstdint>

namespace stepprof::viewer {

std::string base64(std::string_view bytes) {
    constexpr std::string_view digits =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    std::string text;
    for (std::size_t start = 0; start < bytes.size(); start += 3) {
        const std::string_view group = bytes.substr(start, 3);
        std::uint32_t bits = 0;
        for (std::size_t i = 0; i < 3; ++i) {
            bits = bits << 8U | (i < group.size() ? static_cast<unsigned char>(group[i]) : 0U);
        }
        for (std::size_t i = 0; i < 4; ++i) {
            text += i <= group.size() ? digits[bits >> (18 - 6 * i) & 0x3fU] : '=';
        }
    }
    return text;
}

std::string base64_floats(std::span<const float> numbers) {
    std::string bytes;
    for (const float number : numbers) {
        for (unsigned shift = 0; shift < 32; shift += 8) {
            bytes += static_cast<char>(std::bit_cast<std::uint32_t>(number) >> shift & 0xffU);
        }
    }
    return base64(bytes);
}

} // namespace stepprof::viewer
