#pragma once

#include "dump/arena/layout.hpp"

#include <algorithm>
#include <array>

namespace stepprof::runtime {

/// The open calls that have no frame, being too deep or out of room. It keeps their number and
/// their first few names, so that the end of an outer region is not taken for one of theirs.
class FoldedCalls {
public:
    [[nodiscard]] bool empty() const noexcept { return count_ == 0; }

    void open(arena::NameId region) noexcept {
        ++count_;
        if (!may_hold(region)) {
            names_[known_++] = region;
        }
    }

    /// Returns false if the region is none of them.
    bool close(arena::NameId region) noexcept {
        if (!may_hold(region)) {
            return false;
        }
        known_ = --count_ == 0 ? 0 : known_;
        return true;
    }

private:
    [[nodiscard]] bool may_hold(arena::NameId region) const noexcept {
        const arena::NameId* end = names_.data() + known_;
        return known_ == names_.size() || std::find(names_.data(), end, region) != end;
    }

    std::size_t count_ = 0;
    std::size_t known_ = 0;
    std::array<arena::NameId, 32> names_{};
};

} // namespace stepprof::runtime
