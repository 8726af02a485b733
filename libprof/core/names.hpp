#pragma once

#include "dump/arena/journal.hpp"

#include <atomic>
#include <mutex>
#include <string_view>

namespace stepprof::runtime {

using arena::EntryKind;
using arena::NameId;

/// Stands in for every name, and every call path, past a limit.
inline constexpr NameId kOverflowName{1};

/// Where a region is in the source, if that is known, and what kind it is.
struct Declaration {
    const char* file = nullptr;
    std::uint32_t line = 0;
    Category category = Category::User;
    bool left_out = false; ///< By the filter.
};

/// The texts of a process: it numbers each distinct name, and is the one writer of the journal.
/// Thread-safe; looking up a known name takes no lock. It never calls malloc().
class Names {
public:
    explicit Names(arena::Heap& heap);

    /// None if the name is not known. It may also miss one while another thread adds to the table.
    [[nodiscard]] NameId find(EntryKind kind, std::string_view text) const noexcept;

    /// The same for certain, at the price of a lock.
    [[nodiscard]] NameId find_surely(EntryKind kind, std::string_view text) const noexcept;

    /// The name's id, which is new if need be, or kOverflowName if there is no room.
    NameId intern(EntryKind kind, std::string_view text, const Declaration& declared = {}) noexcept;

    [[nodiscard]] std::string_view text(NameId name) const noexcept;

    /// Nothing unless there is such a name. It takes any number.
    [[nodiscard]] std::optional<EntryKind> kind(NameId name) const noexcept {
        const bool exists =
            name != NameId::None && static_cast<std::uint32_t>(name) <= count_.load();
        return exists ? std::optional{known(name).kind()} : std::nullopt;
    }

    /// Takes any number, such as one that an application has passed for an id.
    [[nodiscard]] bool is_left_out(NameId name) const noexcept {
        return static_cast<std::uint32_t>(name) <= kMaxNames && known(name).left_out != 0;
    }

    /// By the collector, for the present. It takes any number too.
    [[nodiscard]] bool is_switched_off(NameId name) const noexcept {
        return name != NameId::None && static_cast<std::uint32_t>(name) <= count_.load() &&
               heap_.at<arena::JournalEntry>(known(name).entry).off == arena::kSwitchedOff;
    }

    /// Adds an entry that is not a name. Returns false if the arena is full.
    bool note(EntryKind kind, std::string_view text) noexcept;

    /// In a forked child: gives the parent's names the same ids here, since the macros' sites
    /// remember them. It takes no lock of the parent's, which a lost thread may hold.
    void inherit(const Names& parent) noexcept;

private:
    struct Known {
        arena::Offset entry;
        std::uint32_t size : 24;
        std::uint32_t kind_bits : 7;
        std::uint32_t left_out : 1;

        [[nodiscard]] EntryKind kind() const { return static_cast<EntryKind>(kind_bits); }
    };
    using Slot = std::atomic<NameId>;

    static constexpr unsigned kFirstBits = 8;
    static constexpr unsigned kLastBits = 19;

    /// The tables of all sizes lie end to end, and only the largest so far is in use.
    [[nodiscard]] std::span<Slot> table(unsigned bits) const noexcept;
    [[nodiscard]] const Known& known(NameId name) const noexcept {
        return known_.as<Known>()[static_cast<std::uint32_t>(name)];
    }

    NameId find_or_add(EntryKind kind, std::string_view text, arena::Traits traits, bool left_out);
    void index(NameId name, unsigned bits) noexcept;

    arena::Heap& heap_;
    arena::Mapping known_;
    arena::Mapping tables_;
    std::atomic<unsigned> bits_{kFirstBits};
    std::atomic<std::uint32_t> count_{0};
    mutable std::mutex mutex_;
    arena::JournalWriter journal_;
};

} // namespace stepprof::runtime
