#include "libprof/core/call_tree.hpp"

#include "libprof/core/names.hpp"
#include "utils/base/estimate.hpp"

#include <limits>
#include <vector>

namespace stepprof::runtime {
namespace {

Error no_room() {
    return Error{"shared memory is full"};
}

arena::ThreadSlot& new_slot(arena::Heap& heap) {
    const auto offset = heap.allocate(sizeof(arena::ThreadSlot), alignof(arena::ThreadSlot));
    if (offset == 0) {
        throw no_room();
    }
    return heap.at<arena::ThreadSlot>(offset);
}

/// Room for a cell and for its entry in any table, or 0. Threads never write to the same cache
/// line.
template <class Cell>
arena::Offset allocate_cell(arena::Heap& heap, auto&... table) noexcept {
    static_assert(sizeof(Cell) <= 2 * arena::kCacheLine);
    return (table.reserve() && ...) ? heap.allocate(2 * arena::kCacheLine, arena::kCacheLine) : 0;
}

} // namespace

CallTree::CallTree(arena::Heap& heap, std::size_t counters)
    : slot_{new_slot(heap)}, base_{&heap.at<std::byte>(0)}, heap_{heap},
      node_size_{arena::Node::size_with(counters)} {
    if (!append(arena::kRootNode, NameId::None, 0) || !child(arena::kRootNode, kOverflowName, 0)) {
        throw no_room();
    }
}

arena::Offset CallTree::offset_of(NodeIndex index) const noexcept {
    const std::size_t block = arena::block_of(index);
    return blocks_[block] +
           static_cast<arena::Offset>((index - arena::block_start(block)) * node_size_);
}

NodeRef CallTree::append(NodeIndex parent, NameId region, arena::Epoch generation) noexcept {
    if (nodes_ == arena::kMaxNodes) {
        return {};
    }
    const std::size_t block = arena::block_of(nodes_);
    if (blocks_[block] == 0) {
        // Blocks fill whole cache lines, so that threads never write to the same one.
        blocks_[block] = heap_.allocate(arena::block_size(block) * node_size_, arena::kCacheLine);
        if (blocks_[block] == 0) {
            return {};
        }
        slot_.blocks[block] = blocks_[block];
    }
    arena::Node& node = node_at(nodes_);
    node.parent = parent;
    node.region = region;
    node.times.live.shortest = std::numeric_limits<Nanoseconds>::max();
    node.times.create_in(generation);
    slot_.position.live.check += arena::check_of(nodes_, parent, region);
    slot_.nodes.store(nodes_ + 1, std::memory_order_release);
    return {&node, nodes_++};
}

void CallTree::bar(NodeIndex parent, NameId region) noexcept {
    if (barrier_ == 0) {
        barrier_ = heap_.allocate(sizeof(arena::Node));
    }
    if (auto* entry = children_.find({parent, region}); entry != nullptr && barrier_ != 0) {
        heap_.at<arena::Node>(barrier_).times.create_in(arena::kNoEpoch);
        entry->offset = barrier_;
    }
}

NodeRef CallTree::child(NodeIndex parent, NameId region, arena::Epoch generation) noexcept {
    if (auto* entry = children_.find({parent, region})) {
        entry->offset = offset_of(entry->index);
        return {&node_at(entry->index), entry->index};
    }
    const NodeRef made =
        children_.reserve() ? append(parent & ~kHidden, region, generation) : NodeRef{};
    if (made) {
        children_.insert({{parent, region}, offset_of(made.index), made.index});
    }
    return made;
}

NodeRef CallTree::hidden_child(NodeIndex parent, NameId region, arena::Epoch generation) noexcept {
    return child(parent | kHidden, region, generation);
}

arena::ValueCell* CallTree::value(NameId name, arena::Epoch generation) noexcept {
    if (arena::ValueCell* known = find_value(name)) {
        return known;
    }
    const arena::Offset offset = allocate_cell<arena::ValueCell>(heap_, children_);
    if (offset == 0) {
        return nullptr;
    }
    auto& cell = heap_.at<arena::ValueCell>(offset);
    cell.next = std::exchange(first_value_, offset);
    cell.name = name;
    cell.fields.create_in(generation);
    slot_.first_value.store(offset, std::memory_order_release);
    children_.insert({{kValues, name}, offset, 0});
    return &cell;
}

arena::TallyCell* CallTree::tally(NodeIndex node, const Tally& tally, NameId site,
                                  arena::Epoch generation) noexcept {
    if (arena::TallyCell* known = find_tally(node, tally)) {
        return known;
    }
    const arena::Offset offset = allocate_cell<arena::TallyCell>(heap_, tallies_);
    if (offset == 0) {
        return nullptr;
    }
    auto& cell = heap_.at<arena::TallyCell>(offset);
    cell.next = std::exchange(first_tally_, offset);
    cell.key = {node, site, size_class_of(tally.bytes), tally.flow, tally.peer};
    cell.fields.live.shortest = std::numeric_limits<Nanoseconds>::max();
    cell.fields.create_in(generation);
    slot_.first_tally.store(offset, std::memory_order_release);
    tallies_.insert({{node, tally}, offset, 0});
    return &cell;
}

arena::Offset CallTree::add_thinning(NodeIndex node, NodeIndex payer,
                                     arena::Epoch generation) noexcept {
    const arena::Offset offset = allocate_cell<arena::ThinningCell>(heap_);
    if (offset != 0) {
        arena::ThinningCell& cell = thinning_at(offset);
        cell.next = std::exchange(first_thinning_, offset);
        cell.node = node;
        cell.payer = payer;
        cell.fields.create_in(generation);
        slot_.first_thinning.store(offset, std::memory_order_release);
    }
    return offset;
}

Figures CallTree::figures(NameId region, std::span<const Route> routes) const {
    std::vector<ChildKey> keys(nodes_);
    for (const auto& entry : children_.entries()) {
        if (entry.key != ChildKey{} && entry.key.parent() != kValues) {
            keys[entry.index] = entry.key;
        }
    }
    // A node counts toward the inclusive time if it is in the region or below it, once.
    Figures figures;
    std::vector<bool> within(nodes_);
    for (NodeIndex index = 1; index < nodes_; ++index) {
        const arena::Times& times = node_at(index).times.live;
        const bool named = keys[index].name() == region;
        within[index] = named || within[keys[index].parent() & ~kHidden];
        if (within[index]) {
            figures.inclusive = arena::plus(figures.inclusive, times.exclusive.get());
        }
        if (named) {
            figures.found = true;
            figures.calls = arena::plus(figures.calls, times.calls.get());
            figures.exclusive = arena::plus(figures.exclusive, times.exclusive.get());
        }
    }
    // Thinned calls have left their time in their parents', and it is moved by estimate.
    for (const Route& route : routes) {
        if (route.cell == 0) {
            continue;
        }
        const arena::ThinningFields& thinned = thinning_at(route.cell).fields.live;
        const Nanoseconds time =
            estimated_time(thinned.calls.get(), thinned.weight.get(), thinned.weighted_time.get());
        if (route.region == region) {
            figures.calls = arena::plus(figures.calls, thinned.calls.get());
            figures.exclusive = arena::plus(figures.exclusive, time);
            figures.inclusive = arena::plus(figures.inclusive, within[route.key.parent] ? 0 : time);
        }
        if (keys[route.key.parent].name() == region) {
            figures.exclusive = arena::minus(figures.exclusive, time);
        }
    }
    figures.exclusive = std::max(Nanoseconds{0}, figures.exclusive);
    return figures;
}

} // namespace stepprof::runtime
