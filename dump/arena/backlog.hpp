#pragma once

// Where the application puts a cut that is still unread when the next dump comes, so that quick
// dumps do not depend on the collector being scheduled. It is a queue with one writer and one
// reader, in a buffer that starts over whenever it is empty.

#include "dump/arena/cut.hpp"

#include <optional>

namespace stepprof::arena {

class BacklogWriter {
public:
    explicit BacklogWriter(Heap& heap) noexcept : heap_{heap} {}

    /// Sees to it that the cut at `epoch` is claimed, by us or by the collector. Returns false if
    /// there is no room for it.
    bool relieve(Epoch epoch);

    /// Returns the memory that a burst of dumps has used, if the collector has caught up.
    void shrink() noexcept;

    /// Drops the cuts that a collector has left unread at its death.
    void clear() noexcept;

private:
    [[nodiscard]] bool is_empty() const noexcept;

    Heap& heap_;
    // The application's own copies, which damage to the arena cannot reach.
    Offset buffer_ = 0;
    std::size_t capacity_ = 0;
    std::uint64_t base_ = 0;
    std::uint64_t head_ = 0;
    std::size_t touched_ = 0;
    /// Enough to read a small cut into. It costs nothing until it is used.
    Mapping scratch_ = Mapping::zeros(std::size_t{64} << 10U);
};

/// Takes the oldest cut out of the backlog, if there is one. Throws Corrupt.
std::optional<Cut> take_from_backlog(const View& view);

} // namespace stepprof::arena
