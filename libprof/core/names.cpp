#include "libprof/core/names.hpp"

#include <functional>

#include <sys/mman.h>

namespace stepprof::runtime {
namespace {

std::size_t hash_of(std::string_view text) noexcept {
    return std::hash<std::string_view>{}(text);
}

} // namespace

Names::Names(arena::Heap& heap)
    : heap_{heap}, known_{arena::Mapping::zeros((kMaxNames + 1) * sizeof(Known))},
      tables_{arena::Mapping::zeros(sizeof(Slot) << (kLastBits + 1))}, journal_{heap} {
    static_assert(2 * kMaxNames <= std::size_t{1} << kLastBits);
    if (!known_ || !tables_) {
        throw system_failure("cannot allocate the table of names");
    }
    intern(EntryKind::Region, "(overflow)");
}

std::span<Names::Slot> Names::table(unsigned bits) const noexcept {
    const std::size_t size = std::size_t{1} << bits;
    return {tables_.as<Slot>() + size, size};
}

std::string_view Names::text(NameId name) const noexcept {
    return {&heap_.at<char>(known(name).entry) + sizeof(arena::JournalEntry), known(name).size};
}

NameId Names::find(EntryKind kind, std::string_view text) const noexcept {
    text = text.substr(0, kMaxTextSize);
    const std::span<Slot> slots = table(bits_.load(std::memory_order_acquire));
    for (std::size_t at = hash_of(text);; ++at) {
        const NameId name = slots[at & (slots.size() - 1)].load(std::memory_order_acquire);
        if (name == NameId::None || (known(name).kind() == kind && this->text(name) == text)) {
            return name;
        }
    }
}

NameId Names::find_surely(EntryKind kind, std::string_view text) const noexcept {
    const std::scoped_lock lock{mutex_};
    return find(kind, text);
}

NameId Names::intern(EntryKind kind, std::string_view text, const Declaration& declared) noexcept {
    if (const NameId name = find(kind, text); name != NameId::None) {
        return name;
    }
    const std::scoped_lock lock{mutex_};
    const NameId file = declared.file != nullptr
                            ? find_or_add(EntryKind::SourceFile, declared.file, {}, false)
                            : NameId::None;
    return find_or_add(kind, text, {file, declared.line, declared.category}, declared.left_out);
}

NameId Names::find_or_add(EntryKind kind, std::string_view text, arena::Traits traits,
                          bool left_out) {
    if (const NameId name = find(kind, text); name != NameId::None) {
        return name;
    }
    text = text.substr(0, kMaxTextSize);
    const std::uint32_t count = count_.load() + 1;
    const arena::Offset entry = count <= kMaxNames ? journal_.append(kind, text, traits) : 0;
    if (entry == 0) {
        return kOverflowName;
    }
    known_.as<Known>()[count] = {entry, static_cast<std::uint32_t>(text.size()) & 0xffffffU,
                                 static_cast<std::uint8_t>(kind) & 0x7fU, left_out ? 1U : 0U};
    count_.store(count);

    const unsigned bits = bits_.load();
    if (2 * std::size_t{count} <= table(bits).size()) {
        index(NameId{count}, bits);
    } else {
        for (std::uint32_t id = 1; id <= count; ++id) {
            index(NameId{id}, bits + 1);
        }
        bits_.store(bits + 1, std::memory_order_release);
        // A reader that is still in the old table finds it empty, and tries again under the lock.
        // A table that is smaller than a page is refused here, and stays.
        madvise(table(bits).data(), table(bits).size_bytes(), MADV_DONTNEED);
    }
    return NameId{count};
}

void Names::index(NameId name, unsigned bits) noexcept {
    const std::span<Slot> slots = table(bits);
    std::size_t at = hash_of(text(name));
    while (slots[at & (slots.size() - 1)].load(std::memory_order_relaxed) != NameId::None) {
        ++at;
    }
    slots[at & (slots.size() - 1)].store(name, std::memory_order_release);
}

bool Names::note(EntryKind kind, std::string_view text) noexcept {
    const std::scoped_lock lock{mutex_};
    return journal_.append(kind, text.substr(0, kMaxTextSize)) != 0;
}

void Names::inherit(const Names& parent) noexcept {
    const std::scoped_lock lock{mutex_};
    for (std::uint32_t id = count_.load() + 1; id <= parent.count_.load(); ++id) {
        const Known& name = parent.known(NameId{id});
        const auto& entry = parent.heap_.at<arena::JournalEntry>(name.entry);
        find_or_add(name.kind(), parent.text(NameId{id}), {entry.file, entry.line, entry.category},
                    name.left_out != 0);
    }
}

} // namespace stepprof::runtime
