#pragma once

// What to say of a name that is not known.

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

namespace stepprof::fuzzy {

template <class Named>
std::vector<std::string> names_of(const std::vector<Named>& items) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const Named& item : items) {
        names.push_back(item.name);
    }
    return names;
}

/// The end of a message: the nearest of the `known` names, or else a list of them.
inline std::string way_out(std::string_view name, const std::vector<std::string>& known) {
    constexpr std::size_t longest = 200;
    if (const auto nearest = nearest_word(name, known)) {
        return "; did you mean " + *nearest + "?";
    }
    return known.empty() ? "; there are none"
                         : "; choose from " + elided(joined(known, ", "), longest);
}

} // namespace stepprof::fuzzy
