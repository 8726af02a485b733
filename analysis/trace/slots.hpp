#pragma once

#include "utils/base/time.hpp"

#include <algorithm>
#include <cstddef>

namespace stepprof::trace {

/// A span of time in equal parts. The last may be shorter.
struct Slots {
    Nanoseconds begin = 0;
    Nanoseconds end = 0;
    Nanoseconds width = 1;

    /// With at most `most` parts, or one.
    static Slots over(Nanoseconds begin, Nanoseconds end, std::size_t most) {
        const auto parts = static_cast<Nanoseconds>(
            std::clamp<std::size_t>(most, 1, static_cast<std::size_t>(end - begin) + 1));
        return {begin, end, std::max<Nanoseconds>((end - begin + parts - 1) / parts, 1)};
    }

    [[nodiscard]] std::size_t count() const {
        return static_cast<std::size_t>((end - begin + width - 1) / width);
    }

    [[nodiscard]] Nanoseconds length_of(std::size_t slot) const {
        return std::min(width, end - begin - static_cast<Nanoseconds>(slot) * width);
    }

    /// Calls `visit(slot, overlap)` for each slot that the time from `from` to `to` lies in.
    template <class Visit>
    void spread(Nanoseconds from, Nanoseconds to, Visit visit) const {
        to = std::min(to, end);
        for (from = std::max(from, begin); from < to;) {
            const Nanoseconds slot = (from - begin) / width;
            const Nanoseconds stop = std::min(to, begin + (slot + 1) * width);
            visit(static_cast<std::size_t>(slot), stop - from);
            from = stop;
        }
    }
};

} // namespace stepprof::trace
