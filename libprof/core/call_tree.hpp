#pragma once

#include "dump/arena/memory.hpp"
#include "libprof/core/record_table.hpp"
#include "libprof/core/route.hpp"

#include <array>

namespace stepprof::runtime {

using arena::NameId;
using arena::NodeIndex;

/// An MPI call that is ending, or one message of it.
struct Tally {
    const void* caller = nullptr; ///< The call's return address; null for a message alone.
    std::int64_t bytes = kNoSize;
    arena::TallyKey::Flow flow = arena::TallyKey::Flow::None;
    Rank peer = 0;
};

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

    [[nodiscard]] NodeRef overflow() const noexcept {
        return {&node_at(arena::kOverflowNode), arena::kOverflowNode};
    }

    [[nodiscard, gnu::always_inline]] NodeRef find(NodeIndex parent, NameId region) const noexcept {
        const auto* entry = children_.find({parent, region});
        if (entry == nullptr) {
            return {};
        }
        auto* node = reinterpret_cast<arena::Node*>(base_ + entry->offset);
        if (node == nullptr) {
            __builtin_unreachable();
        }
        return {node, entry->index};
    }

    [[nodiscard]] arena::ValueCell* find_value(NameId name) const noexcept {
        const auto* entry = children_.find({kValues, name});
        return entry != nullptr ? &heap_.at<arena::ValueCell>(entry->offset) : nullptr;
    }

    /// Until child() is called for it, find() gives a node that is in no generation.
    void bar(NodeIndex parent, NameId region) noexcept;

    // The next four create the record if need be, and give nothing if there is no room.

    NodeRef child(NodeIndex parent, NameId region, arena::Epoch generation) noexcept;

    /// A child that find() does not know, for calls that are counted but not entered.
    NodeRef hidden_child(NodeIndex parent, NameId region, arena::Epoch generation) noexcept;

    arena::ValueCell* value(NameId name, arena::Epoch generation) noexcept;

    /// `site` is the name of the tally's caller.
    arena::TallyCell* tally(NodeIndex node, const Tally& tally, NameId site,
                            arena::Epoch generation) noexcept;

    [[nodiscard, gnu::always_inline]] arena::TallyCell*
    find_tally(NodeIndex node, const Tally& tally) const noexcept {
        const auto* entry = tallies_.find({node, tally});
        return entry != nullptr ? reinterpret_cast<arena::TallyCell*>(base_ + entry->offset)
                                : nullptr;
    }

    /// A new cell for the thinned calls of a node, or 0 if there is no room.
    arena::Offset add_thinning(NodeIndex node, NodeIndex payer, arena::Epoch generation) noexcept;

    [[nodiscard]] arena::ThinningCell& thinning_at(arena::Offset offset) const noexcept {
        return heap_.at<arena::ThinningCell>(offset);
    }

    /// Takes time in proportion to the number of paths.
    [[nodiscard]] Figures figures(NameId region, std::span<const Route> routes = {}) const;

private:
    /// Marks on the parent in a key of the table, above every index.
    static constexpr NodeIndex kHidden = NodeIndex{1} << 30U;
    static constexpr NodeIndex kValues = NodeIndex{1} << 31U;

    /// A name under a parent. No name has the id 0.
    struct ChildKey {
        std::uint64_t word = 0;

        ChildKey() = default;
        ChildKey(NodeIndex parent, NameId name) noexcept
            : word{std::uint64_t{parent} << 32U | static_cast<std::uint32_t>(name)} {}

        [[nodiscard]] NodeIndex parent() const noexcept {
            return static_cast<NodeIndex>(word >> 32U);
        }
        [[nodiscard]] NameId name() const noexcept { return static_cast<NameId>(word); }
        [[nodiscard]] std::uint64_t bits() const noexcept { return word; }
        bool operator==(const ChildKey&) const = default;
    };

    /// It has the caller's address rather than the site's name, which saves looking that up.
    struct CallKey {
        std::uint64_t rest = 0;
        std::uintptr_t caller = 0;

        CallKey() = default;
        [[gnu::always_inline]] CallKey(NodeIndex node, const Tally& tally) noexcept
            : rest{std::uint64_t{static_cast<std::uint32_t>(tally.peer)} << 32U | node << 9U |
                   static_cast<std::uint32_t>(tally.flow) << 7U |
                   static_cast<std::uint32_t>(size_class_of(tally.bytes) + 2)},
              caller{reinterpret_cast<std::uintptr_t>(tally.caller)} {
            static_assert(arena::kMaxNodes <= 1U << 23U);
        }

        [[nodiscard]] std::uint64_t bits() const noexcept { return rest + (caller << 16U); }
        bool operator==(const CallKey&) const = default;
    };

    [[nodiscard]] arena::Offset offset_of(NodeIndex index) const noexcept;
    [[nodiscard]] arena::Node& node_at(NodeIndex index) const noexcept {
        return heap_.at<arena::Node>(offset_of(index));
    }
    NodeRef append(NodeIndex parent, NameId region, arena::Epoch generation) noexcept;

    arena::ThreadSlot& slot_;
    std::byte* base_;
    RecordTable<Place<ChildKey>> children_;
    arena::Heap& heap_;
    std::size_t node_size_;
    NodeIndex nodes_ = 0;
    arena::Offset barrier_ = 0; ///< The node for bar().
    arena::Offset first_value_ = 0;
    arena::Offset first_tally_ = 0;
    arena::Offset first_thinning_ = 0;
    std::array<arena::Offset, arena::kNodeBlocks> blocks_{};
    RecordTable<Place<CallKey>> tallies_;
};

} // namespace stepprof::runtime
