#include "utils/base/text.hpp"

#include <algorithm>
#include <array>
#include <utility>

namespace stepprof {
namespace {

struct Character {
    char32_t code = 0;
    std::size_t bytes = 1;
    bool valid = false;
};

/// The first character of `text`, which is not empty.
Character decode(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text.front());
    if (lead < 0x80) {
        return {lead, 1, true};
    }
    const std::size_t bytes = lead >= 0xf0 ? 4 : (lead >= 0xe0 ? 3 : 2);
    if (lead < 0xc2 || lead > 0xf4 || text.size() < bytes) {
        return {};
    }
    char32_t code = lead & (0x7fU >> bytes);
    for (const char byte : text.substr(1, bytes - 1)) {
        const auto bits = static_cast<unsigned char>(byte);
        if ((bits & 0xc0U) != 0x80) {
            return {};
        }
        code = code << 6U | (bits & 0x3fU);
    }
    constexpr std::array<char32_t, 5> least{0, 0, 0x80, 0x800, 0x10000};
    const bool surrogate = code >= 0xd800 && code <= 0xdfff;
    if (code < least[bytes] || code > 0x10ffff || surrogate) {
        return {};
    }
    return {code, bytes, true};
}

/// wcwidth() would need a UTF-8 locale to be installed and set; these are its large ranges.
std::size_t columns(char32_t code) {
    constexpr std::array<std::pair<char32_t, char32_t>, 7> wide{{
        {0x1100, 0x115f},
        {0x2e80, 0xa4cf},
        {0xac00, 0xd7a3},
        {0xf900, 0xfaff},
        {0xff00, 0xff60},
        {0x1f300, 0x1faff},
        {0x20000, 0x3fffd},
    }};
    if (code >= 0x300 && code <= 0x36f) {
        return 0;
    }
    const auto holds = [code](const auto& range) {
        return code >= range.first && code <= range.second;
    };
    return std::any_of(wide.begin(), wide.end(), holds) ? 2 : 1;
}

/// Besides the control characters, those that break a line or reorder the text round them.
bool is_control(char32_t code) {
    return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x2028 && code <= 0x202e) ||
           (code >= 0x2066 && code <= 0x2069);
}

/// Of the lowest byte.
std::string hexadecimal(char32_t bits) {
    constexpr std::string_view digits = "0123456789abcdef";
    return {digits[bits >> 4U & 0xfU], digits[bits & 0xfU]};
}

std::string escaped(char byte) {
    if (byte == '\n') {
        return "\\n";
    }
    if (byte == '\t') {
        return "\\t";
    }
    return "\\x" + hexadecimal(static_cast<unsigned char>(byte));
}

std::string shell_word(const std::string& word) {
    constexpr std::string_view plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
                                       "0123456789_-+=.,/:@%";
    if (!word.empty() && word.find_first_not_of(plain) == std::string::npos) {
        return word;
    }
    std::string result = "'";
    for (const char letter : word) {
        result += letter == '\'' ? std::string{"'\\''"} : std::string{letter};
    }
    return result + "'";
}

} // namespace

char* write_printable(std::string_view text, char* out) noexcept {
    while (!text.empty()) {
        const auto [code, bytes, valid] = decode(text);
        for (const char byte : text.substr(0, bytes)) {
            const std::string shown =
                valid && !is_control(code) ? std::string{byte} : escaped(byte);
            out = std::copy(shown.begin(), shown.end(), out);
        }
        text.remove_prefix(bytes);
    }
    return out;
}

std::string printable(std::string_view text) {
    std::string result(kMostPrintedPerByte * text.size(), '\0');
    result.resize(static_cast<std::size_t>(write_printable(text, result.data()) - result.data()));
    return result;
}

std::string printable_json(std::string json) {
    const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~'; };
    if (std::all_of(json.begin(), json.end(), is_plain)) {
        return json;
    }
    std::string result;
    for (std::string_view rest = json; !rest.empty();) {
        const auto [code, bytes, valid] = decode(rest);
        if (is_control(code)) {
            result.append("\\u").append(hexadecimal(code >> 8U)).append(hexadecimal(code));
        } else {
            result += rest.substr(0, bytes);
        }
        rest.remove_prefix(bytes);
    }
    return result;
}

std::string xml_text(std::string_view text) {
    std::string result;
    for (const char letter : text) {
        if (letter == '&' || letter == '<' || letter == '>') {
            result += letter == '&' ? "&amp;" : (letter == '<' ? "&lt;" : "&gt;");
        } else {
            result += letter;
        }
    }
    return result;
}

std::string quote(std::string_view text) {
    constexpr std::size_t longest = 120;
    std::string result = "'";
    result += elided(printable(text), longest);
    return result + "'";
}

std::size_t display_width(std::string_view text) {
    std::size_t width = 0;
    while (!text.empty()) {
        const Character character = decode(text);
        width += columns(character.code);
        text.remove_prefix(character.bytes);
    }
    return width;
}

std::string elided(std::string_view text, std::size_t width) {
    if (display_width(text) <= width) {
        return std::string{text};
    }
    std::size_t kept = 0;
    for (std::size_t used = 0;;) {
        const Character character = decode(text.substr(kept));
        used += columns(character.code);
        if (used >= width) {
            return std::string{text.substr(0, kept)} + "…";
        }
        kept += character.bytes;
    }
}

std::string elided_at_start(std::string_view text, std::size_t width) {
    std::size_t excess = display_width(text);
    if (excess <= width) {
        return std::string{text};
    }
    while (excess >= width) {
        std::size_t bytes = 1;
        while (bytes < text.size() && (static_cast<unsigned char>(text[bytes]) & 0xc0U) == 0x80) {
            ++bytes;
        }
        excess -= display_width(text.substr(0, bytes));
        text.remove_prefix(bytes);
    }
    return "…" + std::string{text};
}

std::string joined(const std::vector<std::string>& pieces, std::string_view separator) {
    std::string result;
    for (const std::string& piece : pieces) {
        if (&piece != &pieces.front()) {
            result += separator;
        }
        result += piece;
    }
    return result;
}

std::string shell_command(const std::vector<std::string>& words) {
    std::vector<std::string> typed(words.size());
    std::transform(words.begin(), words.end(), typed.begin(), shell_word);
    return joined(typed, " ");
}

} // namespace stepprof
