#pragma once

#include "libprof/core/names.hpp"

#include <array>
#include <mutex>

namespace stepprof::runtime {

/// A place in the code, in terms that hold in every process and after its module is unloaded.
struct CodePlace {
    NameId module;
    std::uintptr_t offset; ///< The address as the module's file has it.
};

/// Tells the collector all that it needs to name a place in the code. It reads no file and never
/// calls malloc(), which may itself be instrumented. Thread-safe.
class Modules {
public:
    explicit Modules(Names& names) noexcept : names_{names} {}

    [[nodiscard]] CodePlace place_of(std::uintptr_t address) noexcept;

    /// The path of a module's file. It is empty for code that is in none.
    [[nodiscard]] std::string_view path_of(NameId module) const noexcept;

    /// The region of a function, or with a `construct` that of a runtime's construct there.
    NameId region_at(CodePlace place, std::string_view construct = {},
                     Category category = Category::User) noexcept;

private:
    /// Finding a module's real path asks the file system, so the latest are remembered.
    struct Recent {
        std::uint64_t identity = 0;
        NameId module = NameId::None;
    };

    Names& names_;
    std::mutex mutex_;
    std::array<Recent, 256> recent_{};
};

} // namespace stepprof::runtime
