#pragma once

// Which part of a run a command looks at.

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

/// Whole numbers from `first` to `last`, both included.
struct Range {
    std::int64_t first = std::numeric_limits<std::int64_t>::min();
    std::int64_t last = std::numeric_limits<std::int64_t>::max();

    [[nodiscard]] bool contains(std::int64_t number) const {
        return first <= number && number <= last;
    }
    bool operator==(const Range&) const = default;
};

struct Selection {
    std::optional<std::string> phase;
    std::optional<Range> steps;
    std::vector<Range> ranks; ///< Empty for all.

    [[nodiscard]] bool has_rank(std::int64_t rank) const;
    /// Whether intervals are chosen by their labels, which leaves out those that have none.
    [[nodiscard]] bool by_label() const { return phase || steps; }
    [[nodiscard]] bool has_label(std::string_view label, std::int64_t step) const;
};

/// "A:B", "A:", ":B" or "A".
Range parse_steps(std::string_view text);

/// Ranks and ranges of ranks, as in "0,4-7,16-".
std::vector<Range> parse_ranks(std::string_view text);

/// "PHASE", "PHASE@A:B" or "@A:B".
Selection parse_part(std::string_view text);

/// In the options that would give it, as in "--phase solve --steps 1:10". Empty for everything.
std::string format_selection(const Selection& selection);

/// Ascending numbers in the form that parse_ranks() reads.
std::string format_ranks(const std::vector<std::int32_t>& ranks);

} // namespace stepprof
