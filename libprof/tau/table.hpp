#pragma once

#include "utils/base/limits.hpp"

#include <array>
#include <atomic>
#include <memory>
#include <string_view>

namespace stepprof::tau {

/// Gives each name one `Item`, which has the members `name` and `next` and is never destroyed.
///
/// It takes no lock, so a fork cannot leave it locked. It needs no constructor or destructor to
/// run, so it is valid for events in those of other libraries.
template <class Item>
class Table {
public:
    /// A new item gets its name, and then goes through `prepare` before other threads can see it.
    /// Past the runtime's limit on names, further ones share an item, as they would a region.
    template <class Prepare>
    Item& find_or_add(std::string_view name, Prepare&& prepare) {
        std::atomic<Item*>& bucket = buckets_[std::hash<std::string_view>{}(name) % kBuckets];
        Item* first = bucket.load(std::memory_order_acquire);
        std::unique_ptr<Item> added;
        do {
            for (Item* item = first; item != nullptr; item = item->next) {
                if (item->name == name) {
                    return *item;
                }
            }
            if (size_.load(std::memory_order_relaxed) >= kMaxNames && name != kOverflow) {
                return find_or_add(kOverflow, prepare);
            }
            if (!added) {
                added = std::make_unique<Item>();
                added->name = name;
                prepare(*added);
            }
            added->next = first;
        } while (!bucket.compare_exchange_weak(first, added.get(), std::memory_order_acq_rel,
                                               std::memory_order_acquire));
        size_.fetch_add(1, std::memory_order_relaxed);
        return *added.release();
    }

    Item& find_or_add(std::string_view name) {
        return find_or_add(name, [](Item& /*item*/) {});
    }

private:
    static constexpr std::size_t kBuckets = std::size_t{1} << 14U;
    static constexpr std::string_view kOverflow = "(overflow)";

    std::array<std::atomic<Item*>, kBuckets> buckets_{};
    std::atomic<std::size_t> size_{0};
};

} // namespace stepprof::tau
