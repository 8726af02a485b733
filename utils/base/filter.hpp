#pragma once

// What a run measures and keeps. The compiler wrapper, the runtime and the collector all go by one
// Filter, whether its rules have come from flags, a TOML file or TAU's lists.

#include "utils/base/category.hpp"
#include "utils/base/selection.hpp"
#include "utils/base/time.hpp"

#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

class Filter {
public:
    /// The key is the name of an option, such as "exclude-name" or "steps".
    struct Rule {
        std::string key;
        std::string value;
    };

    /// Takes one pattern, or one list of ranks, range of steps or window of time. Several of those
    /// three must all hold. Throws an Error and changes nothing if the rule is bad.
    void add(std::string_view key, std::string_view value);

    /// The same for the value of an option, which may have several patterns between commas.
    void add_list(std::string_view key, std::string_view values);

    /// They give an equal filter when they are added to a new one.
    [[nodiscard]] const std::vector<Rule>& rules() const { return rules_; }

    /// Whether keeps() can be false for a function of the application's.
    [[nodiscard]] bool chooses_functions() const;

    /// `file` is empty if it is not known. Lists of names and files to include leave the categories
    /// other than User alone.
    [[nodiscard]] bool keeps(std::string_view name, std::string_view file,
                             Category category = Category::User) const;

    [[nodiscard]] bool keeps_rank(std::int64_t rank) const;

    [[nodiscard]] const Range& steps() const { return steps_; }

    /// In nanoseconds since the run began.
    [[nodiscard]] const Range& window() const { return window_; }

    /// Whether it keeps only some steps or times.
    [[nodiscard]] bool is_timed() const { return steps_ != Range{} || window_ != Range{}; }

private:
    struct Lists {
        std::vector<std::string> names;
        std::vector<std::string> files;
        std::vector<Category> categories;
    };

    [[nodiscard]] bool keeps_category(Category category) const;

    std::vector<Rule> rules_;
    Lists include_;
    Lists exclude_;
    std::vector<Selection> ranks_;
    Range steps_;
    Range window_;
};

/// In a pattern, * stands for any text and ? for any byte, unless a backslash comes before them.
bool matches_pattern(std::string_view pattern, std::string_view text);

/// The pattern that matches only `text`.
std::string literal_pattern(std::string_view text);

} // namespace stepprof
