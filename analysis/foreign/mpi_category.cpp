#include "analysis/foreign/mpi_category.hpp"

#include <stdexcept>

#include <regex.h>

namespace stepprof::foreign {
namespace {

class CategoryRule {
public:
    CategoryRule(const char* pattern, Category category) : category_{category} {
        if (regcomp(&compiled_, pattern, REG_EXTENDED | REG_NOSUB) != 0) {
            throw std::invalid_argument{pattern};
        }
    }
    CategoryRule(const CategoryRule&) = delete;
    CategoryRule& operator=(const CategoryRule&) = delete;
    ~CategoryRule() { regfree(&compiled_); }

    [[nodiscard]] Category of(const std::string& name) const {
        return regexec(&compiled_, name.c_str(), 0, nullptr, 0) == 0 ? category_ : Category::User;
    }

private:
    regex_t compiled_{};
    Category category_;
};

} // namespace

Category category_by_name(const std::string& name) {
    if (!name.starts_with("MPI_")) {
        return Category::User;
    }
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): the table gives its size.
    static const CategoryRule rules[]{
#include "mpi_categories.inc"
    };
    for (const CategoryRule& rule : rules) {
        if (const Category category = rule.of(name); category != Category::User) {
            return category;
        }
    }
    return Category::User;
}

} // namespace stepprof::foreign
