#include "libprof/core/child_table.hpp"

namespace stepprof::runtime {

bool ChildTable::reserve() noexcept {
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
        if (entry.key != 0) {
            place(entry);
        }
    }
    grown_ = std::move(larger);
    return true;
}

const ChildTable::Entry& ChildTable::insert(NodeIndex parent, NameId name, arena::Offset offset,
                                            NodeIndex index) noexcept {
    ++size_;
    return place({key_of(parent, name), offset, index});
}

const ChildTable::Entry& ChildTable::place(const Entry& entry) noexcept {
    std::size_t at = home_of(entry.key);
    while (entries_[at].key != 0) {
        at = (at + 1) & mask_;
    }
    return entries_[at] = entry;
}

} // namespace stepprof::runtime
