#pragma once

#include "dump/arena/memory.hpp"
#include "libprof/core/child_table.hpp"

#include <array>

namespace stepprof::runtime {

/// A node, as the thread that owns it knows it.
struct NodeRef {
    arena::Node* node = nullptr;
    NodeIndex index = 0;

    explicit operator bool() const noexcept { return node != nullptr; }
};

/// A thread's cumulative figures for one region, over all call paths.
struct Figures {
    bool found = false;
    std::int64_t calls = 0;
    Nanoseconds inclusive = 0;
    Nanoseconds exclusive = 0;
};

/// The records of one thread in the arena: it creates them and finds them again. It never calls
/// malloc(), so a signal handler may visit a path for the first time.
class CallTree {
public:
    /// Throws an Error if the arena is full.
    CallTree(arena::Heap& heap, std::size_t counters);

    [[nodiscard, gnu::always_inline]] arena::ThreadSlot& slot() const noexcept { return slot_; }
    [[nodiscard]] NodeRef root() const noexcept { return {&node_at(arena::kRootNode), 0}; }

    /// Counts the calls for which no node can be made.
    [[nodiscard]] NodeRef overflow() const noexcept { return {&node_at(1), 1}; }

    [[nodiscard, gnu::always_inline]] NodeRef find(NodeIndex parent, NameId region) const noexcept {
        const ChildTable::Entry* entry = children_.find(parent, region);
        if (entry == nullptr) {
            return {};
        }
        auto* node = reinterpret_cast<arena::Node*>(base_ + entry->offset);
        if (node == nullptr) {
            __builtin_unreachable();
        }
        return {node, entry->index};
    }

    // The next four create the record if need be, and give nothing if there is no room.

    NodeRef child(NodeIndex parent, NameId region, arena::Epoch generation) noexcept;

    /// A child that find() does not know, for calls that are counted but not entered.
    NodeRef hidden_child(NodeIndex parent, NameId region, arena::Epoch generation) noexcept;

    arena::ValueCell* value(NameId name, arena::Epoch generation) noexcept;

    [[gnu::always_inline]] arena::TallyCell* tally(const arena::TallyKey& key,
                                                   arena::Epoch generation) noexcept {
        const ChildTable::Entry* entry = tallies_.find(upper_half(key), lower_half(key));
        return entry != nullptr ? reinterpret_cast<arena::TallyCell*>(base_ + entry->offset)
                                : add_tally(key, generation);
    }

    /// Takes time in proportion to the number of paths.
    [[nodiscard]] Figures figures(NameId region) const;

private:
    /// Marks on the parent in a key of the table, above every index.
    static constexpr NodeIndex kHidden = NodeIndex{1} << 30U;
    static constexpr NodeIndex kValues = NodeIndex{1} << 31U;

    /// A tally's key as the table takes it. A node's index has 20 bits, and the half is never 0.
    [[gnu::always_inline]] static NodeIndex upper_half(const arena::TallyKey& key) noexcept {
        static_assert(arena::kMaxNodes <= 1U << 20U);
        return key.node | static_cast<std::uint32_t>(key.kind) << 20U |
               static_cast<std::uint32_t>(key.size + 2) << 22U;
    }
    [[gnu::always_inline]] static NameId lower_half(const arena::TallyKey& key) noexcept {
        return static_cast<NameId>(key.subject);
    }
    arena::TallyCell* add_tally(const arena::TallyKey& key, arena::Epoch generation) noexcept;

    [[nodiscard]] arena::Offset offset_of(NodeIndex index) const noexcept;
    [[nodiscard]] arena::Node& node_at(NodeIndex index) const noexcept {
        return heap_.at<arena::Node>(offset_of(index));
    }
    NodeRef append(NodeIndex parent, NameId region, arena::Epoch generation) noexcept;

    arena::ThreadSlot& slot_;
    std::byte* base_;
    ChildTable children_;
    arena::Heap& heap_;
    std::size_t node_size_;
    NodeIndex nodes_ = 0;
    arena::Offset first_value_ = 0;
    arena::Offset first_tally_ = 0;
    std::array<arena::Offset, arena::kNodeBlocks> blocks_{};
    ChildTable tallies_;
};

} // namespace stepprof::runtime
