// TAU's selective instrumentation files.

#include "utils/base/error.hpp"
#include "utils/base/filter_file.hpp"
#include "utils/base/function_names.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <array>

namespace stepprof {
namespace {

struct TauList {
    std::string_view name; ///< What follows BEGIN_ and END_, in lower case.
    std::string_view key;
};

constexpr std::array<TauList, 4> kTauLists{{
    {"exclude_list", "exclude-name"},
    {"include_list", "include-name"},
    {"file_exclude_list", "exclude-file"},
    {"file_include_list", "include-file"},
}};

const TauList& list_begun_by(const std::string& line) {
    for (const TauList& list : kTauLists) {
        if (lower_case(line) == "begin_" + std::string{list.name}) {
            return list;
        }
    }
    throw Error{quote(line) + " does not begin a list of routines or files to include or exclude"};
}

/// TAU has a routine's whole signature, spelt by its own parser, with # as the wildcard. No
/// compiler spells the types in the same way, so only the name counts.
void add_routine(std::string_view key, std::string_view entry, Filter& filter) {
    entry = trimmed(entry.substr(0, entry.find(" [{")));
    entry.remove_suffix(entry.ends_with(" C") ? 2 : 0);
    const auto pattern_of = [](std::string_view text) {
        std::string pattern = literal_pattern(text);
        std::replace(pattern.begin(), pattern.end(), '#', '*');
        return pattern;
    };
    std::string_view name = without_signature(entry);
    name.remove_prefix(std::min(name.find_first_not_of("*&"), name.size()));
    // A wildcard that stands alone, as in "void #", would match every routine.
    if (name != entry && name.find_first_not_of('#') == std::string_view::npos) {
        throw Error{quote(entry) + " chooses routines by their types, which are not known"};
    }
    filter.add(key, pattern_of(entry));
    filter.add(key, pattern_of(name));
    // It gives Fortran's names in capitals, with or without their modules.
    if (std::none_of(name.begin(), name.end(),
                     [](char letter) { return letter >= 'a' && letter <= 'z'; })) {
        filter.add(key, pattern_of(lower_case(name)));
        filter.add(key, pattern_of("#::" + lower_case(name)));
    }
}

/// Takes a line that is no comment, and returns the list that is open after it.
const TauList* take_line(std::string line, const TauList* open, Filter& filter) {
    const std::string keyword = lower_case(line);
    if (open == nullptr) {
        return &list_begun_by(line);
    }
    if (keyword == "end_" + std::string{open->name}) {
        return nullptr;
    }
    if ((keyword.starts_with("begin_") || keyword.starts_with("end_")) &&
        std::any_of(kTauLists.begin(), kTauLists.end(),
                    [&](const TauList& list) { return keyword.ends_with(list.name); })) {
        throw Error{quote(line) + " comes before the end of the list above it"};
    }
    if (line.size() > 1 && line.starts_with('"') && line.ends_with('"')) {
        line = line.substr(1, line.size() - 2);
    }
    if (open->key.ends_with("file")) {
        filter.add(open->key, line);
    } else {
        add_routine(open->key, line, filter);
    }
    return open;
}

} // namespace

bool has_tau_lists(std::string_view text) {
    for (const std::string& line : split(text, '\n')) {
        if (!line.empty() && !line.starts_with('#')) {
            return lower_case(line).starts_with("begin_");
        }
    }
    return false;
}

void add_tau_rules(std::string_view text, Filter& filter) {
    const TauList* open = nullptr;
    std::size_t number = 0;
    std::size_t begun_at = 0;
    for (const std::string& line : split(text, '\n')) {
        ++number;
        if (!line.empty() && !line.starts_with('#')) {
            begun_at = open == nullptr ? number : begun_at;
            open = about("line " + std::to_string(number),
                         [&] { return take_line(line, open, filter); });
        }
    }
    if (open != nullptr) {
        throw Error{"line " + std::to_string(begun_at) + ": this list has no end"};
    }
}

} // namespace stepprof
