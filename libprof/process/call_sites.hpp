#pragma once

#include "libprof/core/record_table.hpp"

#include <string>

namespace stepprof::runtime {

/// The names that one thread has found for the return addresses of its MPI calls.
class CallSites {
public:
    /// None for an address that is new.
    [[nodiscard]] arena::NameId find(const void* address) const noexcept {
        const auto* entry = table_.find({address});
        return entry != nullptr ? arena::NameId{entry->index} : arena::NameId::None;
    }

    void add(const void* address, arena::NameId site) noexcept {
        if (table_.reserve()) {
            table_.insert({{address}, 0, static_cast<std::uint32_t>(site)});
        }
    }

private:
    struct Key {
        const void* address;

        [[nodiscard]] std::uint64_t bits() const noexcept {
            return reinterpret_cast<std::uintptr_t>(address);
        }
        bool operator==(const Key&) const = default;
    };

    RecordTable<Key> table_;
};

/// The journal's text for the call that returns to `address`. It is the same in every process,
/// wherever the module is loaded, and is all that the collector needs to find the source line.
std::string describe_call_site(const void* address);

} // namespace stepprof::runtime
