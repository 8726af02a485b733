#include "dump/collector/switchboard.hpp"

#include <algorithm>

namespace stepprof::collector {

const std::string* Switchboard::name_of(std::size_t position) {
    const arena::JournalText& entry = description_.names()[position];
    if (entry.kind != arena::EntryKind::Region && entry.kind != arena::EntryKind::Code) {
        return nullptr;
    }
    const auto& region = regions_.find(arena::NameId{static_cast<std::uint32_t>(position + 1)});
    const bool is_overflow = position == 0;
    return region && !is_overflow && !Regions::is_construct(entry) ? &region->name : nullptr;
}

std::int64_t Switchboard::add(const std::vector<std::string>& patterns, bool on) {
    for (const std::string& pattern : patterns) {
        std::erase_if(switches_, [&](const Switch& old) { return old.pattern == pattern; });
        switches_.push_back({pattern, on});
    }
    view_.header().switched = 1;
    names_seen_ = 0;
    keep_up();
    std::int64_t matches = 0;
    for (std::size_t position = 0; position < names_seen_; ++position) {
        const std::string* name = name_of(position);
        matches += name != nullptr && std::any_of(patterns.begin(), patterns.end(),
                                                  [name](const auto& pattern) {
                                                      return matches_pattern(pattern, *name);
                                                  })
                       ? 1
                       : 0;
    }
    return matches;
}

bool Switchboard::keep_up() {
    bool any_off = false;
    for (; names_seen_ < description_.names().size(); ++names_seen_) {
        const std::string* name = name_of(names_seen_);
        const auto last =
            std::find_if(switches_.rbegin(), switches_.rend(), [name](const Switch& one) {
                return name != nullptr && matches_pattern(one.pattern, *name);
            });
        if (last != switches_.rend()) {
            view_.at<arena::JournalEntry>(description_.names()[names_seen_].entry).off =
                last->on ? 0 : arena::kSwitchedOff;
            any_off |= !last->on;
        }
    }
    return any_off;
}

} // namespace stepprof::collector
