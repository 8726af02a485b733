#include "utils/base/selection.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof {

bool Selection::has_rank(std::int64_t rank) const {
    const auto holds = [rank](const Range& range) { return range.contains(rank); };
    return ranks.empty() || std::any_of(ranks.begin(), ranks.end(), holds);
}

bool Selection::has_label(std::string_view label, std::int64_t step) const {
    return (!phase || *phase == label) && (!steps || steps->contains(step));
}

Range parse_steps(std::string_view text) {
    const auto ends = split(text, ':');
    const bool open_ended = ends.size() == 2;
    const auto end = [open_ended](const std::string& word, std::int64_t otherwise) {
        return word.empty() && open_ended ? otherwise : to_integer(word);
    };
    const auto first = end(ends.front(), Range{}.first);
    const auto last = end(ends.back(), Range{}.last);
    if (ends.size() > 2 || !first || !last) {
        throw Error{quote(text) + " is not a range of steps such as 10:20"};
    }
    if (*first > *last) {
        throw Error{quote(text) + " ends before it begins"};
    }
    return {*first, *last};
}

std::vector<Range> parse_ranks(std::string_view text) {
    std::vector<Range> ranks;
    for (std::string piece : split(text, ',')) {
        std::replace(piece.begin(), piece.end(), ':', '-');
        const auto ends = split(piece, '-');
        const bool open_ended = ends.size() == 2;
        const auto first = to_integer(ends.front());
        const auto last =
            open_ended && ends.back().empty() ? Range{}.last : to_integer(ends.back());
        if (ends.size() > 2 || !first || !last || *first > *last) {
            throw Error{quote(text) + " is not a list of ranks such as 0,4-7"};
        }
        ranks.push_back({*first, *last});
    }
    return ranks;
}

Selection parse_part(std::string_view text) {
    if (text.empty()) {
        throw Error{"expected PHASE, PHASE@A:B or @A:B"};
    }
    Selection part;
    const auto at = text.rfind('@');
    if (at != 0) {
        part.phase = text.substr(0, at);
    }
    if (at != std::string_view::npos) {
        part.steps = parse_steps(text.substr(at + 1));
    }
    return part;
}

std::string format_selection(const Selection& selection) {
    const auto range_text = [](const Range& range, char separator) {
        const std::string first = range.first == Range{}.first ? "" : std::to_string(range.first);
        const std::string last = range.last == Range{}.last ? "" : std::to_string(range.last);
        return range.first == range.last ? first : first + separator + last;
    };
    std::vector<std::string> words;
    if (selection.phase) {
        words.insert(words.end(), {"--phase", *selection.phase});
    }
    if (selection.steps) {
        words.insert(words.end(), {"--steps", range_text(*selection.steps, ':')});
    }
    std::vector<std::string> ranks;
    ranks.reserve(selection.ranks.size());
    for (const Range& range : selection.ranks) {
        ranks.push_back(range_text(range, '-'));
    }
    if (!ranks.empty()) {
        words.insert(words.end(), {"--ranks", joined(ranks, ",")});
    }
    return shell_command(words);
}

std::string format_ranks(const std::vector<std::int32_t>& ranks) {
    std::vector<std::string> pieces;
    for (std::size_t first = 0, last = 0; first < ranks.size(); first = ++last) {
        while (last + 1 < ranks.size() && ranks[last + 1] == ranks[last] + 1) {
            ++last;
        }
        pieces.push_back(std::to_string(ranks[first]));
        if (last > first) {
            pieces.back().append("-").append(std::to_string(ranks[last]));
        }
    }
    return joined(pieces, ",");
}

} // namespace stepprof
