#include "analysis/foreign/mpi_category.hpp"

#include <vector>

#include <regex.h>

namespace stepprof::foreign {
namespace {

bool matches(const char* pattern, const std::string& name) {
    regex_t compiled{};
    if (regcomp(&compiled, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
        return false;
    }
    const bool found = regexec(&compiled, name.c_str(), 0, nullptr, 0) == 0;
    regfree(&compiled);
    return found;
}

} // namespace

Category category_by_name(const std::string& name) {
    struct Rule {
        const char* pattern;
        Category category;
    };
    static const std::vector<Rule> rules{
#include "mpi_categories.inc"
    };
    if (name.starts_with("MPI_")) {
        for (const auto& [pattern, category] : rules) {
            if (matches(pattern, name)) {
                return category;
            }
        }
    }
    return Category::User;
}

} // namespace stepprof::foreign
