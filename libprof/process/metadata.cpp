#include "libprof/process/metadata.hpp"

#include "utils/base/limits.hpp"
#include "utils/base/text.hpp"

#include <utility>

namespace stepprof::runtime {

void Metadata::set(std::string_view key, std::string_view value) {
    const std::scoped_lock lock{mutex_};
    if (latest_.size() >= kMaxMetadataKeys && !latest_.contains(key)) {
        warnings_.give("keys", "there is no room for more than " +
                                   std::to_string(kMaxMetadataKeys) +
                                   " keys of metadata; further ones share the key (overflow)");
        key = names_.text(kOverflowName);
    }
    const auto [latest, added] = latest_.try_emplace(std::string{key}, value);
    if (!added && std::exchange(latest->second, value) == value) {
        return;
    }
    const std::string text = arena::pair_of(key, value);
    bytes_ += sizeof(arena::JournalEntry) + std::min(text.size(), kMaxTextSize);
    if (bytes_ > room_ || !names_.note(EntryKind::Metadata, text) || text.size() > kMaxTextSize) {
        warnings_.give("metadata", "there is no room for all of the metadata " + quote(key));
    }
}

} // namespace stepprof::runtime
