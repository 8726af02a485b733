#pragma once

#include "libprof/core/child_table.hpp"

#include <string>

namespace stepprof::runtime {

/// The names that one thread has found for the return addresses of its MPI calls.
class CallSites {
public:
    /// None for an address that is new.
    [[nodiscard, gnu::always_inline]] NameId find(const void* address) const noexcept {
        const ChildTable::Entry* entry = table_.find(upper_half(address), lower_half(address));
        return entry != nullptr ? NameId{entry->index} : NameId::None;
    }

    void add(const void* address, NameId site) noexcept {
        if (table_.reserve()) {
            table_.insert(upper_half(address), lower_half(address), 0,
                          static_cast<NodeIndex>(site));
        }
    }

private:
    static NodeIndex upper_half(const void* address) noexcept {
        return static_cast<NodeIndex>(std::uint64_t{reinterpret_cast<std::uintptr_t>(address)} >>
                                      32U);
    }
    static NameId lower_half(const void* address) noexcept {
        return static_cast<NameId>(reinterpret_cast<std::uintptr_t>(address));
    }

    ChildTable table_;
};

/// The journal's text for the call that returns to `address`. It is the same in every process,
/// wherever the module is loaded, and is all that the collector needs to find the source line.
std::string describe_call_site(const void* address);

} // namespace stepprof::runtime
