#include "libprof/process/code_names.hpp"

#include <algorithm>
#include <bit>

namespace stepprof::runtime {
namespace {

using arena::pair_of;

std::string number_of(NameId name) {
    return std::to_string(static_cast<std::uint32_t>(name));
}

} // namespace

bool CodeNames::is_named(CodePlace function, const std::string& name) {
    const std::scoped_lock lock{mutex_};
    const auto [known, added] = addresses_.try_emplace({function.module, name});
    if (added && ask(pair_of(number_of(function.module), name))) {
        known->second = mailbox_.answer;
    }
    return std::any_of(known->second.begin(), known->second.end(), [&](const auto& address) {
        return std::cmp_equal(address.get(), function.offset);
    });
}

std::string_view CodeNames::of_region(NameId region) {
    const std::optional<EntryKind> kind = names_.kind(region);
    if (!kind) {
        throw arena::Corrupt{"a name is missing"};
    }
    if (kind != EntryKind::Code) {
        return names_.text(region);
    }
    const std::scoped_lock lock{mutex_};
    if (const auto known = known_.find(region); known != known_.end()) {
        return known->second;
    }
    return known_[region] = ask_for_name(region).value_or(
               arena::CodeEntry{std::string{names_.text(region)}}.fallback);
}

/// Returns whether the answer is in the mailbox.
bool CodeNames::ask(std::string_view question) {
    return names_.note(EntryKind::Question, question) && dumper_.await_answer();
}

/// A long name comes in several answers.
std::optional<std::string> CodeNames::ask_for_name(NameId code) {
    std::string name;
    while (name.find('\0') == std::string::npos && name.size() < kMaxTextSize) {
        if (!ask(pair_of("", pair_of(number_of(code), std::to_string(name.size()))))) {
            return std::nullopt;
        }
        for (const auto& word : mailbox_.answer) {
            const auto letters = std::bit_cast<std::array<char, sizeof word>>(word.get());
            name.append(letters.data(), letters.size());
        }
    }
    return name.substr(0, name.find('\0'));
}

} // namespace stepprof::runtime
