#include "utils/base/filter.hpp"

#include "utils/base/error.hpp"
#include "utils/base/function_names.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <span>

namespace stepprof {
namespace {

bool any_matches(const std::vector<std::string>& patterns,
                 std::span<const std::string_view> texts) {
    return std::any_of(patterns.begin(), patterns.end(), [&](const std::string& pattern) {
        return std::any_of(texts.begin(), texts.end(),
                           [&](std::string_view text) { return matches_pattern(pattern, text); });
    });
}

/// The whole path, and what follows each of its slashes.
std::vector<std::string_view> tails_of(std::string_view file) {
    std::vector<std::string_view> tails;
    for (; !file.empty(); file.remove_prefix(std::min(file.find('/'), file.size() - 1) + 1)) {
        tails.push_back(file);
    }
    return tails;
}

std::vector<Category> parse_category(std::string_view text) {
    const std::string word = lower_case(text);
    std::vector<Category> categories;
    for (std::size_t i = 0; i < kCategoryWords.size(); ++i) {
        const auto category = static_cast<Category>(i);
        if (word == kCategoryWords[i] || (word == "mpi" && is_mpi(category))) {
            categories.push_back(category);
        }
    }
    if (categories.empty()) {
        throw Error{quote(text) + " is not a category; they are mpi, " +
                    joined({kCategoryWords.begin(), kCategoryWords.end()}, ", ")};
    }
    return categories;
}

Range parse_window(std::string_view text) {
    const auto ends = split(text, ':');
    if (ends.size() != 2) {
        throw Error{quote(text) + " is not a window of time such as 10s:2min"};
    }
    return {ends[0].empty() ? Range{}.first : parse_duration(ends[0]),
            ends[1].empty() ? Range{}.last : parse_duration(ends[1])};
}

Range narrowed(const Range& range, const Range& other, std::string_view text) {
    const Range both{std::max(range.first, other.first), std::min(range.last, other.last)};
    if (both.first > both.last) {
        throw Error{quote(text) + (other.first > other.last
                                       ? " ends before it begins"
                                       : " has nothing in common with an earlier rule")};
    }
    return both;
}

} // namespace

void Filter::add(std::string_view key, std::string_view value) {
    Lists& lists = key.starts_with("include-") ? include_ : exclude_;
    if (value.empty()) {
        throw Error{"a rule is empty"};
    }
    if (key == "include-name" || key == "exclude-name") {
        lists.names.emplace_back(value);
    } else if (key == "include-file" || key == "exclude-file") {
        lists.files.emplace_back(value.starts_with("./") ? value.substr(2) : value);
        lists.files.back() += value.ends_with('/') ? "*" : "";
    } else if (key == "include-category" || key == "exclude-category") {
        const std::vector<Category> more = parse_category(value);
        lists.categories.insert(lists.categories.end(), more.begin(), more.end());
    } else if (key == "ranks") {
        ranks_.push_back({std::nullopt, std::nullopt, parse_ranks(value)});
    } else if (key == "steps") {
        steps_ = narrowed(steps_, parse_steps(value), value);
    } else if (key == "window") {
        window_ = narrowed(window_, parse_window(value), value);
    } else {
        throw Error{quote(key) + " is not a kind of rule"};
    }
    rules_.push_back({std::string{key}, std::string{value}});
}

void Filter::add_list(std::string_view key, std::string_view values) {
    if (!key.starts_with("include-") && !key.starts_with("exclude-")) {
        return add(key, values);
    }
    Filter result = *this;
    for (const std::string_view pattern : split_names(values)) {
        result.add(key, pattern);
    }
    *this = std::move(result);
}

bool Filter::chooses_functions() const {
    const auto chooses = [](const Lists& lists) {
        return !lists.names.empty() || !lists.files.empty();
    };
    return chooses(include_) || chooses(exclude_) || !keeps_category(Category::User);
}

bool Filter::keeps_category(Category category) const {
    const auto has = [category](const Lists& lists) {
        return std::find(lists.categories.begin(), lists.categories.end(), category) !=
               lists.categories.end();
    };
    return !has(exclude_) && (include_.categories.empty() || has(include_));
}

bool Filter::keeps(std::string_view name, std::string_view file, Category category) const {
    if (!keeps_category(category) || !chooses_functions()) {
        return keeps_category(category);
    }
    const std::string_view bare = without_signature(name);
    const std::string generic = without_template_arguments(bare);
    // A blank in the name of a region, as in "halo exchange", does not follow a return type.
    const std::array<std::string_view, 3> forms{name, bare, generic};
    const auto names = std::span{forms}.first(name.find('(') != std::string_view::npos ? 3 : 1);
    const std::vector<std::string_view> files = tails_of(file);
    if (any_matches(exclude_.names, names) || any_matches(exclude_.files, files)) {
        return false;
    }
    return category != Category::User ||
           ((include_.names.empty() || any_matches(include_.names, names)) &&
            (include_.files.empty() || any_matches(include_.files, files)));
}

bool Filter::keeps_rank(std::int64_t rank) const {
    return std::all_of(ranks_.begin(), ranks_.end(),
                       [rank](const Selection& ranks) { return ranks.has_rank(rank); });
}

bool matches_pattern(std::string_view pattern, std::string_view text) {
    // After a mismatch only the latest star need take another byte, so this is at worst quadratic.
    std::size_t after_star = std::string_view::npos;
    std::size_t star_took = 0;
    std::size_t at = 0;
    for (std::size_t read = 0; read < text.size();) {
        const bool escaped = at + 1 < pattern.size() && pattern[at] == '\\';
        const std::size_t width = escaped ? 2 : 1;
        if (at < pattern.size() && pattern[at] == '*') {
            after_star = ++at;
            star_took = read;
        } else if (at < pattern.size() &&
                   (pattern[at] == '?' || pattern[at + width - 1] == text[read])) {
            at += width;
            ++read;
        } else if (after_star != std::string_view::npos) {
            at = after_star;
            read = ++star_took;
        } else {
            return false;
        }
    }
    return pattern.find_first_not_of('*', at) == std::string_view::npos;
}

std::string literal_pattern(std::string_view text) {
    std::string pattern;
    for (const char letter : text) {
        if (letter == '*' || letter == '?' || letter == '\\') {
            pattern += '\\';
        }
        pattern += letter;
    }
    return pattern;
}

} // namespace stepprof
