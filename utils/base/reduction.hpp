#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace stepprof {

/// What --reduce keeps in place of every rank, from the most data to the least.
enum class Reduction : std::uint64_t { None, Classes, Nodes };

inline constexpr auto kReductionWords =
    std::to_array<std::string_view>({"off", "classes", "nodes"});

struct ReductionPlan {
    Reduction kind = Reduction::None;
    double tolerance = 0.05; ///< How far a rank may be from its class.

    [[nodiscard]] bool is_possible() const noexcept {
        return kind <= Reduction::Nodes && tolerance >= 0 && tolerance <= 1;
    }
};

} // namespace stepprof
