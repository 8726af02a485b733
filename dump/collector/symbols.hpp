#pragma once

// Names for places in the code. Looking them up here keeps the cost out of the application.

#include "dump/collector/code_file.hpp"

#include <filesystem>
#include <map>

namespace stepprof::collector {

/// The functions of one program or library. If its file cannot be read, it has none.
class Module {
public:
    /// A file with another build id has replaced the one that is meant. An empty id fits any.
    Module(const std::string& path, std::string_view build_id);

    /// The name of its file, without the directory.
    [[nodiscard]] const std::string& name() const { return name_; }

    /// The function that begins at an address, as a path with no parent yet.
    std::optional<model::Path> function_at(std::int64_t address);

    /// The same for the function that the byte at a position in the file is part of.
    std::optional<model::Path> function_round(std::int64_t position);

    /// Where the functions begin that have this name, with or without their signature.
    std::vector<std::int64_t> addresses_of(std::string_view name);

    /// Fills in the function, file and line of the site's offset, as far as they are known.
    void locate(model::Site& site);

private:
    const std::vector<CodeFile::Symbol>& symbols();
    const CodeFile::Symbol* symbol_round(std::int64_t address);

    std::string name_;
    std::unique_ptr<CodeFile> file_;
    std::optional<std::vector<CodeFile::Symbol>> symbols_; ///< By address.
};

/// Opens each module once. Not thread-safe.
class Symbols {
public:
    Module& module(const std::string& path, const std::string& build_id = {}) {
        return modules_.try_emplace({path, build_id}, path, build_id).first->second;
    }

    /// For a caller that knows no build id, and so tells a rebuilt file by when it was written.
    Module& module_as_of(const std::string& path, std::filesystem::file_time_type written);

    /// As Module::locate(), and remembers the result.
    void locate(model::Site& site);

private:
    std::map<std::pair<std::string, std::string>, Module> modules_;
    std::map<std::pair<std::string, std::int64_t>, model::Site> sites_;
};

} // namespace stepprof::collector
