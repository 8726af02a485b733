#pragma once

// What the MPI standard says of a routine's partners.

#include "dump/model/trace.hpp"

namespace stepprof::trace {

/// Who needs whom.
enum class Pattern : std::uint8_t {
    None,
    BlockingSend, ///< It may not return until the receive is posted.
    Post,         ///< It may post a receive that a later call completes.
    Barrier,
    AllToAll,
    FromRoot,
    ToRoot,
};

struct Routine {
    Pattern pattern = Pattern::None;
    /// Its counts differ from rank to rank. Some may be 0, so a call may end before a partner's has
    /// begun.
    bool varied = false;

    /// Whether this part of a collective needs any other rank's.
    [[nodiscard]] bool needs_others(Rank rank, const model::Transfer& part) const;

    /// Whether it cannot have ended until all that it needs had begun.
    [[nodiscard]] bool is_held(Rank rank, const model::Transfer& part) const;
};

/// A routine's name without the _c of a large-count form. Empty for what is not MPI's.
std::string_view mpi_name_of(const model::Path& path);

Routine routine_of(const model::Path& path);

} // namespace stepprof::trace
