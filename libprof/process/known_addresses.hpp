#pragma once

#include "libprof/core/record_table.hpp"

namespace stepprof::runtime {

/// The names that one thread has found for places in the code.
class KnownAddresses {
public:
    /// Calls `name()` for an address that is new.
    template <class Name>
    arena::NameId find(std::uintptr_t address, Name&& name) {
        if (const Entry* entry = table_.find({address}); entry != nullptr && address != 0) {
            return entry->name;
        }
        const arena::NameId found = name();
        if (address != 0 && table_.reserve()) {
            table_.insert({{address}, found});
        }
        return found;
    }

private:
    struct Entry {
        WordKey<std::uintptr_t> key;
        arena::NameId name;
    };

    RecordTable<Entry> table_;
};

} // namespace stepprof::runtime
