#include "analysis/viewer/site.hpp"

#include "analysis/viewer/page.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <array>

namespace stepprof::viewer {
namespace {

std::string new_token() {
    std::array<std::uint64_t, 2> bits{};
    if (getentropy(bits.data(), sizeof bits) != 0) {
        throw system_failure("cannot make a token for the server");
    }
    return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

/// Any port will do, since a tunnel may have another at its near end.
bool names_loopback(std::string_view host) {
    if (const std::size_t colon = host.rfind(':');
        colon != std::string_view::npos && to_integer(host.substr(colon + 1))) {
        host = host.substr(0, colon);
    }
    return host == "127.0.0.1" || host == "[::1]" || lower_case(host) == "localhost";
}

/// It takes as long wherever the first difference is.
bool starts_with_secret(std::string_view text, std::string_view secret) {
    if (text.size() < secret.size()) {
        return false;
    }
    unsigned difference = 0;
    for (std::size_t i = 0; i < secret.size(); ++i) {
        difference |= static_cast<unsigned char>(text[i] ^ secret[i]);
    }
    return difference == 0;
}

} // namespace

Site::Site(LiveData& data) : data_{data}, root_{"/" + new_token() + "/"} {}

Response Site::answer(const Request& request) const {
    if (!names_loopback(request.host)) {
        return {403, "text/plain", "This server answers only to localhost and 127.0.0.1.\n"};
    }
    if (!starts_with_secret(request.path, root_)) {
        return {403, "text/plain", "Use the whole address that stepprof view has printed.\n"};
    }
    constexpr std::string_view since = "since/";
    const std::string_view rest = std::string_view{request.path}.substr(root_.size());
    if (rest.empty()) {
        return {200, "text/html; charset=utf-8", served_page()};
    }
    if (rest.starts_with(since)) {
        return {200, "application/json", data_.update_since(rest.substr(since.size()))};
    }
    return {404, "text/plain", "There is no such page.\n"};
}

} // namespace stepprof::viewer
