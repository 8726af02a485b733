#pragma once

#include "dump/arena/memory.hpp"

#include <array>
#include <cstdint>
#include <span>

namespace stepprof::runtime {

/// Where a record is in the arena.
template <class Key>
struct Place {
    Key key;
    arena::Offset offset;
    std::uint32_t index;
};

/// A key that is one number, such as an address.
template <class Number>
struct WordKey {
    Number word;

    [[nodiscard]] std::uint64_t bits() const noexcept { return static_cast<std::uint64_t>(word); }
    bool operator==(const WordKey&) const = default;
};

/// Finds one of a thread's records in constant time, however many it has. It lives outside the
/// arena, so what it says can be trusted, and it never calls malloc(). Open addressing, one thread.
///
/// An Entry has a `key`, which is zeros while it is free. A key has `bits()`, to be hashed.
template <class Entry>
class RecordTable {
public:
    using Key = decltype(Entry::key);

    RecordTable() noexcept { entries_ = first_.data(); }
    RecordTable(const RecordTable&) = delete;
    RecordTable& operator=(const RecordTable&) = delete;

    [[nodiscard, gnu::always_inline]] Entry* find(Key key) const noexcept {
        std::size_t at = home_of(key);
        while (entries_[at].key != key)
            [[unlikely]] {
                if (entries_[at].key == Key{}) {
                    return nullptr;
                }
                at = (at + 1) & mask_;
            }
        return &entries_[at];
    }

    /// Makes room for one more entry. Returns false if memory has run out.
    bool reserve() noexcept {
        const std::span<const Entry> old = entries();
        if (4 * (size_ + 1) <= 3 * old.size()) {
            return true;
        }
        arena::Mapping larger = arena::Mapping::zeros(2 * old.size_bytes());
        if (!larger) {
            return false;
        }
        entries_ = larger.as<Entry>();
        mask_ = 2 * old.size() - 1;
        --shift_;
        for (const Entry& entry : old) {
            if (entry.key != Key{}) {
                place(entry);
            }
        }
        grown_ = std::move(larger);
        return true;
    }

    /// After reserve(), for a key that is not there yet.
    void insert(const Entry& entry) noexcept {
        ++size_;
        place(entry);
    }

    [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

    /// Free ones included.
    [[nodiscard]] std::span<const Entry> entries() const noexcept { return {entries_, mask_ + 1}; }

private:
    static constexpr unsigned kFirstBits = 6;

    /// Multiplying by 2^64 over the golden ratio spreads consecutive ids evenly.
    [[nodiscard, gnu::always_inline]] std::size_t home_of(Key key) const noexcept {
        return key.bits() * 0x9e3779b97f4a7c15U >> shift_;
    }

    void place(const Entry& entry) noexcept {
        std::size_t at = home_of(entry.key);
        while (entries_[at].key != Key{}) {
            at = (at + 1) & mask_;
        }
        entries_[at] = entry;
    }

    Entry* entries_ = nullptr;
    unsigned shift_ = 64 - kFirstBits;
    std::size_t mask_ = (std::size_t{1} << kFirstBits) - 1;
    std::size_t size_ = 0;
    arena::Mapping grown_;
    std::array<Entry, std::size_t{1} << kFirstBits> first_{};
};

} // namespace stepprof::runtime
