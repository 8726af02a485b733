#include "dump/arena/journal.hpp"

#include <algorithm>
#include <tuple>

namespace stepprof::arena {
namespace {

std::uint16_t check_of(EntryKind kind, std::string_view text, Traits traits) noexcept {
    const std::array fields{static_cast<std::uint32_t>(kind),
                            static_cast<std::uint32_t>(traits.file), traits.line,
                            static_cast<std::uint32_t>(traits.category)};
    return static_cast<std::uint16_t>(checksum(text.data(), text.size()) +
                                      checksum(fields.data(), sizeof fields));
}

} // namespace

std::string pair_of(std::string_view first, std::string_view second) {
    return std::string{first}.append(1, '\0').append(second);
}

std::pair<std::string, std::string> split_pair(const std::string& text) {
    const std::size_t end = std::min(text.find('\0'), text.size());
    return {text.substr(0, end), text.substr(std::min(end + 1, text.size()))};
}

CodeEntry::CodeEntry(const std::string& text) {
    std::tie(fallback, construct) = split_pair(text);
    std::tie(module, construct) = split_pair(construct);
    std::tie(offset, construct) = split_pair(construct);
}

Offset JournalWriter::append(EntryKind kind, std::string_view text, Traits traits) noexcept {
    const Offset offset = heap_.allocate(sizeof(JournalEntry) + text.size(), alignof(JournalEntry));
    if (offset == 0) {
        return 0;
    }
    auto& entry = heap_.at<JournalEntry>(offset);
    entry.kind = kind;
    entry.check = check_of(kind, text, traits);
    entry.size = static_cast<std::uint32_t>(text.size());
    entry.file = traits.file;
    entry.line = traits.line;
    entry.category = traits.category;
    std::copy(text.begin(), text.end(), reinterpret_cast<char*>(&entry + 1));
    link_->store(offset, std::memory_order_release);
    link_ = &entry.next;
    return offset;
}

std::optional<JournalText> JournalReader::next(const View& view) {
    const auto& link =
        latest_ == 0 ? view.header().first_entry : view.at<JournalEntry>(latest_).next;
    const Offset offset = link.load(std::memory_order_acquire);
    if (offset == 0) {
        return std::nullopt;
    }
    const auto& entry = view.at<JournalEntry>(offset);
    const EntryKind kind = entry.kind;
    const std::size_t size = entry.size;
    const Traits traits{entry.file, entry.line, entry.category};
    if (offset <= latest_ || size > kMaxTextSize || kind > EntryKind::Warning ||
        traits.category > Category::Profiler) {
        throw Corrupt{"the journal is out of order"};
    }
    latest_ = offset;
    JournalText result{kind, {&view.at<char>(offset + sizeof entry, size), size}, traits, offset};
    if (entry.check != check_of(kind, result.text, traits)) {
        throw Corrupt{"a name has changed"};
    }
    return result;
}

} // namespace stepprof::arena
