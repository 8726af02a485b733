#include "utils/base/delay.hpp"

#include "utils/base/error.hpp"
#include "utils/base/function_names.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <utility>

namespace stepprof {

std::vector<Delay> parse_delays(std::string_view text) {
    std::vector<Delay> delays;
    std::string unfinished; // A region's name may have commas of its own.
    for (const std::string_view piece : split_names(text)) {
        const std::size_t equals = piece.rfind('=');
        if (equals == std::string_view::npos) {
            unfinished.append(piece).append(",");
            continue;
        }
        const std::string_view amount = piece.substr(equals + 1);
        const std::size_t at = amount.find('@');
        const std::string region{trimmed(std::exchange(unfinished, "").append(piece, 0, equals))};
        if (region.empty()) {
            throw Error{quote(piece) + " names no region"};
        }
        const Range ranks =
            at != std::string_view::npos ? parse_ranks(amount.substr(at + 1)).front() : Range{};
        delays.push_back({region, parse_duration(amount.substr(0, at)), ranks});
    }
    if (!unfinished.empty() || delays.empty()) {
        throw Error{quote(text) + " is not a region and a time, as in halo=2ms or halo=2ms@0-3"};
    }
    if (delays.size() > kMaxDelays) {
        throw Error{"there is no room for more than " + std::to_string(kMaxDelays) + " delays"};
    }
    return delays;
}

std::string format_delay(const Delay& delay) {
    std::string text = delay.region + "=" + std::to_string(delay.duration) + "ns";
    if (delay.ranks != Range{}) {
        text += "@" + std::to_string(delay.ranks.first);
        text += delay.ranks.last > delay.ranks.first ? "-" + std::to_string(delay.ranks.last) : "";
    }
    return text;
}

} // namespace stepprof
