#pragma once

// The journal carries every text from the application to the collector: names, metadata, warnings.

#include "dump/arena/memory.hpp"

#include <optional>
#include <string>
#include <string_view>

namespace stepprof::arena {

/// What is known of a region besides its name.
struct Traits {
    NameId file = NameId::None;
    std::uint32_t line = 0;
    Category category = Category::User;
};

/// Two texts with a null byte between them, as many entries have.
std::string pair_of(std::string_view first, std::string_view second);
std::pair<std::string, std::string> split_pair(const std::string& text);

/// The fields of an entry of the kind Code.
struct CodeEntry {
    explicit CodeEntry(const std::string& text);

    std::string fallback; ///< Its name, where its module's file gives none.
    std::string module;   ///< A NameId, in digits.
    std::string offset;
    std::string construct; ///< Empty for a function.
};

/// Not thread-safe.
class JournalWriter {
public:
    explicit JournalWriter(Heap& heap) noexcept : heap_{heap}, link_{&heap.header().first_entry} {}

    /// Returns the new entry, or 0 when the arena is full.
    Offset append(EntryKind kind, std::string_view text, Traits traits = {}) noexcept;

private:
    Heap& heap_;
    std::atomic<Offset>* link_;
};

struct JournalText {
    EntryKind kind;
    std::string text;
    Traits traits;
    Offset entry = 0;
};

class JournalReader {
public:
    /// The next entry that has not been returned yet. Throws Corrupt.
    std::optional<JournalText> next(const View& view);

private:
    Offset latest_ = 0;
};

} // namespace stepprof::arena
