#include "libprof/process/modules.hpp"

#include <algorithm>
#include <charconv>
#include <climits>
#include <cstdlib>
#include <cstring>

#include <link.h>
#include <unistd.h>

namespace stepprof::runtime {
namespace {

/// A text on the stack. What does not fit is lost.
template <std::size_t capacity>
class FixedText {
public:
    FixedText& add(std::string_view text) noexcept {
        size_ += text.copy(letters_.data() + size_, capacity - size_);
        return *this;
    }
    FixedText& add(std::uintptr_t number, int base = 10) noexcept {
        std::array<char, 24> digits{};
        return add({digits.data(), std::to_chars(digits.begin(), digits.end(), number, base).ptr});
    }
    FixedText& end_field() noexcept {
        constexpr char null = '\0';
        return add(std::string_view{&null, 1});
    }

    [[nodiscard]] std::string_view view() const noexcept { return {letters_.data(), size_}; }

private:
    std::array<char, capacity> letters_{};
    std::size_t size_ = 0;
};

constexpr std::size_t kLongestBuildId = 64;

/// What the loader knows of the module that has an address. The texts last while it is loaded.
struct Loaded {
    std::uintptr_t address;
    std::uintptr_t base = 0;
    const char* name = nullptr; ///< Empty for the program, and null if no module has the address.
    std::string_view build_id = {};
};

std::string_view build_id_in(std::string_view notes, std::size_t alignment) noexcept {
    const auto aligned = [alignment](std::size_t size) {
        return (size + alignment - 1) / alignment * alignment;
    };
    while (notes.size() >= sizeof(ElfW(Nhdr))) {
        ElfW(Nhdr) note{};
        std::memcpy(&note, notes.data(), sizeof note);
        const std::size_t start = std::min(aligned(sizeof note + note.n_namesz), notes.size());
        if (note.n_type == NT_GNU_BUILD_ID && notes.substr(sizeof note).starts_with("GNU")) {
            return notes.substr(start, std::min<std::size_t>(note.n_descsz, kLongestBuildId));
        }
        notes.remove_prefix(std::min(aligned(start + note.n_descsz), notes.size()));
    }
    return {};
}

int examine_module(dl_phdr_info* module, std::size_t /*size*/, void* result) noexcept {
    Loaded& loaded = *static_cast<Loaded*>(result);
    const std::span segments{module->dlpi_phdr, module->dlpi_phnum};
    if (std::none_of(segments.begin(), segments.end(), [&](const ElfW(Phdr) & segment) {
            return segment.p_type == PT_LOAD &&
                   loaded.address - module->dlpi_addr - segment.p_vaddr < segment.p_memsz;
        })) {
        return 0;
    }
    loaded.base = module->dlpi_addr;
    loaded.name = module->dlpi_name;
    for (const ElfW(Phdr) & segment : segments) {
        if (segment.p_type == PT_NOTE && loaded.build_id.empty()) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers
            const auto* notes = reinterpret_cast<const char*>(loaded.base + segment.p_vaddr);
            loaded.build_id = build_id_in({notes, segment.p_memsz}, segment.p_align == 8 ? 8 : 4);
        }
    }
    return 1;
}

[[gnu::noinline]] NameId name_module(const Loaded& loaded, Names& names) noexcept {
    std::array<char, PATH_MAX + 1 + kLongestBuildId> text{};
    if (loaded.name != nullptr && *loaded.name == '\0') {
        [[maybe_unused]] const auto size =
            readlink("/proc/thread-self/exe", text.data(), PATH_MAX - 1);
    } else if (loaded.name != nullptr && realpath(loaded.name, text.data()) == nullptr) {
        text[std::string_view{loaded.name}.copy(text.data(), PATH_MAX - 1)] = '\0';
    }
    const std::size_t start = std::strlen(text.data()) + 1;
    return names.intern(EntryKind::Module,
                        {text.data(), start + loaded.build_id.copy(&text[start], kLongestBuildId)});
}

} // namespace

CodePlace Modules::place_of(std::uintptr_t address) noexcept {
    Loaded loaded{address};
    dl_iterate_phdr(examine_module, &loaded);
    const std::string_view name = loaded.name != nullptr ? loaded.name : "?";
    const std::uint64_t identity = arena::checksum(name.data(), name.size()) +
                                   arena::checksum(loaded.build_id.data(), loaded.build_id.size()) +
                                   loaded.base;
    const std::scoped_lock lock{mutex_};
    Recent& recent = recent_[identity % recent_.size()];
    if (recent.identity != identity) {
        recent = {identity, name_module(loaded, names_)};
    }
    return {recent.module, address - loaded.base};
}

std::string_view Modules::path_of(NameId module) const noexcept {
    const std::string_view text = names_.text(module);
    return text.substr(0, text.find('\0'));
}

NameId Modules::region_at(CodePlace place, std::string_view construct, Category category) noexcept {
    const std::string_view path = path_of(place.module);
    FixedText<512> text;
    text.add(path.substr(path.rfind('/') + 1)).add("+0x").add(place.offset, 16).end_field();
    text.add(static_cast<std::uint32_t>(place.module)).end_field().add(place.offset).end_field();
    return names_.intern(EntryKind::Code, text.add(construct).view(), {.category = category});
}

} // namespace stepprof::runtime
