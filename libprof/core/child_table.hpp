#pragma once

#include "dump/arena/memory.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace stepprof::runtime {

using arena::NameId;
using arena::NodeIndex;

/// Finds a thread's record for a name under a parent, in constant time however many siblings it
/// has. It lives outside the arena, so what it says can be trusted. Open addressing, one thread.
class ChildTable {
public:
    struct Entry {
        std::uint64_t key; ///< 0 while the entry is free; no name has the id 0.
        arena::Offset offset;
        NodeIndex index;

        [[nodiscard]] NodeIndex parent() const { return static_cast<NodeIndex>(key >> 32U); }
        [[nodiscard]] NameId name() const { return NameId{static_cast<std::uint32_t>(key)}; }
    };

    ChildTable() noexcept { entries_ = first_.data(); }
    ChildTable(const ChildTable&) = delete;
    ChildTable& operator=(const ChildTable&) = delete;

    [[nodiscard, gnu::always_inline]] const Entry* find(NodeIndex parent,
                                                        NameId name) const noexcept {
        const std::uint64_t key = key_of(parent, name);
        std::size_t at = home_of(key);
        while (entries_[at].key != key)
            [[unlikely]] {
                if (entries_[at].key == 0) {
                    return nullptr;
                }
                at = (at + 1) & mask_;
            }
        return &entries_[at];
    }

    /// Makes room for one more entry. Returns false if memory has run out.
    bool reserve() noexcept;

    /// After reserve(), for a key that is not there yet.
    const Entry& insert(NodeIndex parent, NameId name, arena::Offset offset,
                        NodeIndex index) noexcept;

    /// Free ones included.
    [[nodiscard]] std::span<const Entry> entries() const noexcept { return {entries_, mask_ + 1}; }

private:
    static constexpr unsigned kFirstBits = 6;

    [[gnu::always_inline]] static std::uint64_t key_of(NodeIndex parent, NameId name) noexcept {
        return std::uint64_t{parent} << 32U | static_cast<std::uint32_t>(name);
    }

    /// Multiplying by 2^64 over the golden ratio spreads consecutive ids evenly.
    [[nodiscard, gnu::always_inline]] std::size_t home_of(std::uint64_t key) const noexcept {
        return key * 0x9e3779b97f4a7c15U >> shift_;
    }

    const Entry& place(const Entry& entry) noexcept;

    Entry* entries_ = nullptr;
    unsigned shift_ = 64 - kFirstBits;
    std::size_t mask_ = (std::size_t{1} << kFirstBits) - 1;
    std::size_t size_ = 0;
    arena::Mapping grown_;
    std::array<Entry, std::size_t{1} << kFirstBits> first_{};
};

} // namespace stepprof::runtime
