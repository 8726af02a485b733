#include "utils/cli/compile/choice.hpp"

#include "utils/base/function_names.hpp"
#include "utils/cli/compile/words.hpp"

#include <filesystem>

namespace stepprof::compile {

Choice::Choice(const Filter& filter, SourceFiles files)
    : filter_{filter}, files_{std::move(files)}, directory_{std::filesystem::current_path()} {
    for (const Filter::Rule& rule : filter.rules()) {
        if (rule.key == "include-file") {
            included_files_.add(rule.key, rule.value);
        }
    }
    for (const std::string& file : files_.system) {
        system_paths_.insert(full_path(file));
    }
}

std::string Choice::full_path(const std::string& file) const {
    return (std::filesystem::path{directory_} / file).lexically_normal();
}

bool Choice::takes_file(const std::string& file) const {
    const std::string path = full_path(file);
    if (contains(path, "/include/stepprof/")) {
        return false;
    }
    return !system_paths_.contains(path) ||
           (included_files_.chooses_functions() && included_files_.keeps("", path));
}

bool Choice::takes(std::string_view symbol, const std::string& file) const {
    const std::string path = full_path(file);
    return takes_file(path) && (!has_rules() || filter_.keeps(readable_name(symbol, path), path));
}

} // namespace stepprof::compile
