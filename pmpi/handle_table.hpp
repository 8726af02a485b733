#pragma once

#include <array>
#include <atomic>
#include <mutex>
#include <new>
#include <unordered_map>

namespace stepprof::pmpi {

/// Whether threads may be in MPI at once. It stays set unless MPI is known to forbid that.
inline constinit std::atomic<bool> threads_may_overlap{true};

/// What we know about MPI's handles of one kind. It locks only where MPI itself has to.
template <class Handle, class Value>
class HandleTable {
public:
    using Map = std::unordered_map<Handle, Value>;

    /// Never destroyed, since MPI is called from other libraries' destructors too.
    static HandleTable& instance() noexcept {
        alignas(HandleTable) static std::array<std::byte, sizeof(HandleTable)> memory;
        static auto* const table = new (memory.data()) HandleTable;
        return *table;
    }

    /// Runs `action(map)`, which must not call into MPI: MPI calls us back while it holds locks of
    /// its own. If memory runs out, the action is cut short and a message goes uncounted.
    template <class Action>
    void use(Action&& action) noexcept {
        std::unique_lock lock{mutex_, std::defer_lock};
        if (threads_may_overlap.load(std::memory_order_relaxed)) {
            lock.lock();
        }
        try {
            action(map_);
        } catch (const std::bad_alloc&) {
            return;
        }
    }

    /// Removes a handle's value and returns it, so that it is destroyed outside the lock.
    typename Map::node_type take(Handle handle) noexcept {
        typename Map::node_type node;
        use([&](Map& map) { node = map.extract(handle); });
        return node;
    }

    /// Likewise for any value that the handle has had before.
    void put(Handle handle, Value value) noexcept {
        use([&](Map& map) { std::swap(map[handle], value); });
    }

private:
    std::mutex mutex_;
    Map map_;
};

} // namespace stepprof::pmpi
