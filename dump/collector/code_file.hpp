#pragma once

#include "dump/model/snapshot.hpp"

#include <memory>
#include <optional>

namespace stepprof::collector {

/// What the file of a program or library tells of its code. Addresses are those that the file has.
class CodeFile {
public:
    struct Symbol {
        std::int64_t address;
        std::int64_t size;
        std::string_view name; ///< It lasts as long as the file.
    };

    struct Line {
        std::string file;
        std::int32_t number = 0;
    };

    /// Null if the file cannot be read. code_file_libdw.cpp and code_file_none.cpp each define it.
    static std::unique_ptr<CodeFile> open(const std::string& path);

    CodeFile() = default;
    CodeFile(const CodeFile&) = delete;
    CodeFile& operator=(const CodeFile&) = delete;
    virtual ~CodeFile() = default;

    [[nodiscard]] virtual std::string_view build_id() const = 0;
    [[nodiscard]] virtual std::vector<Symbol> functions() const = 0;

    /// Where the byte at this position in the file is loaded.
    [[nodiscard]] virtual std::optional<std::int64_t> address_of(std::int64_t position) const = 0;

    /// Whether the debugging information has come from a package of the system's. It is compressed,
    /// and unpacking the C library's takes tens of milliseconds. It comes after functions().
    [[nodiscard]] virtual bool has_packaged_debugging() const = 0;

    // These need debugging information, and give an empty result without.

    virtual Line line_at(std::int64_t address) = 0;

    /// The line of the function that begins there, rather than of what has been inlined into it.
    virtual Line line_of_function(std::int64_t address) = 0;

    /// The symbol or name of the innermost function there, which may have been inlined.
    virtual std::string_view inlined_at(std::int64_t address) = 0;
};

} // namespace stepprof::collector
