#pragma once

#include <atomic>
#include <cstddef>
#include <functional>
#include <mutex>
#include <new>
#include <span>
#include <type_traits>
#include <utility>

namespace stepprof::pmpi {

/// Whether threads may be in MPI at once. It stays set unless MPI is known to forbid that.
inline constinit std::atomic<bool> threads_may_overlap{true};

/// What we know about MPI's handles of one kind. It has open addressing, because a node-based map's
/// allocation and division would triple the cost of a receive. It is never destroyed, since MPI is
/// called from other libraries' destructors too.
template <class Handle, class Value>
class HandleTable {
public:
    /// The table, for as long as this lives. It locks only where MPI itself has to. Its holder must
    /// not call into MPI, which calls us back while it holds locks of its own.
    class Access {
    public:
        explicit Access(HandleTable& table) noexcept
            : table_{table}, lock_{table.mutex_, std::defer_lock} {
            if (threads_may_overlap.load(std::memory_order_relaxed)) {
                lock_.lock();
            }
        }

        [[nodiscard]] Value* find(Handle handle) const noexcept {
            Slot* slot = table_.size_ > 0 ? &table_.slot_for(handle) : nullptr;
            return slot != nullptr && slot->handle != Handle{} ? &slot->value : nullptr;
        }

        /// The handle's value, which is new if need be. Null if memory has run out.
        [[nodiscard]] Value* add(Handle handle) const noexcept {
            if (2 * (table_.size_ + 1) > table_.slots_.size() && !table_.grow()) {
                return nullptr;
            }
            Slot& slot = table_.slot_for(handle);
            if (slot.handle == Handle{}) {
                slot = {handle, {}};
                ++table_.size_;
            }
            return &slot.value;
        }

        [[nodiscard]] std::size_t size() const noexcept { return table_.size_; }

        /// For a value that find() has given.
        void erase(Value& value) const noexcept {
            table_.close_gap(reinterpret_cast<Slot*>(reinterpret_cast<std::byte*>(&value) -
                                                     offsetof(Slot, value)));
        }

    private:
        HandleTable& table_;
        std::unique_lock<std::mutex> lock_;
    };

    [[nodiscard]] Access access() noexcept { return Access{*this}; }

    /// Removes a handle's value and returns it, or a default one.
    Value take(Handle handle) noexcept {
        const Access table = access();
        Value* found = table.find(handle);
        const Value value = found != nullptr ? *found : Value{};
        if (found != nullptr) {
            table.erase(*found);
        }
        return value;
    }

private:
    static_assert(std::is_trivially_copyable_v<Value>);

    struct Slot {
        Handle handle; ///< Zero while the slot is free, which no valid handle is.
        Value value;
    };

    [[nodiscard]] std::size_t home_of(Handle handle) const noexcept {
        return (std::hash<Handle>{}(handle)*0x9e3779b97f4a7c15U >> 32U) & (slots_.size() - 1);
    }

    /// The handle's slot, or the free one where it would go.
    [[nodiscard]] Slot& slot_for(Handle handle) const noexcept {
        std::size_t at = home_of(handle);
        while (slots_[at].handle != handle && slots_[at].handle != Handle{}) {
            at = (at + 1) & (slots_.size() - 1);
        }
        return slots_[at];
    }

    /// Frees a slot, and moves up those after it that could otherwise no longer be found.
    void close_gap(Slot* freed) noexcept {
        const std::size_t mask = slots_.size() - 1;
        auto gap = static_cast<std::size_t>(freed - slots_.data());
        for (std::size_t at = (gap + 1) & mask; slots_[at].handle != Handle{};
             at = (at + 1) & mask) {
            if (((at - home_of(slots_[at].handle)) & mask) >= ((at - gap) & mask)) {
                slots_[gap] = slots_[at];
                gap = at;
            }
        }
        slots_[gap].handle = Handle{};
        --size_;
    }

    [[gnu::noinline]] bool grow() noexcept {
        const std::size_t capacity = slots_.empty() ? 64 : 2 * slots_.size();
        auto* larger = new (std::nothrow) Slot[capacity]{};
        if (larger == nullptr) {
            return false;
        }
        const std::span<Slot> old = std::exchange(slots_, {larger, capacity});
        for (const Slot& slot : old) {
            if (slot.handle != Handle{}) {
                slot_for(slot.handle) = slot;
            }
        }
        delete[] old.data();
        return true;
    }

    std::mutex mutex_;
    std::span<Slot> slots_; ///< A power of two, at most half of them taken.
    std::size_t size_ = 0;
};

} // namespace stepprof::pmpi
