#pragma once

// Where the experiments of a diagnosis are kept. There is a folder for each command and build, so a
// run is used again exactly while the program is the same.

#include "utils/cli/program_file.hpp"

namespace stepprof::cli {

class RunStore {
public:
    enum class State { Absent, Running, Complete };

    /// Creates the folder if need be. Throws an Error if that fails.
    RunStore(const std::filesystem::path& directory, const std::vector<std::string>& command,
             const std::vector<Binary>& binaries);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_; }

    /// A run that has not come to a proper end is set aside, and is then absent.
    [[nodiscard]] State look_up(const std::string& name) const;

    /// Renames it, with its log, so that it is kept and not used again. Returns the new path.
    std::filesystem::path set_aside(const std::string& name) const; // NOLINT(*-use-nodiscard)

    /// The run of that name from the latest other build of the same command that has one.
    [[nodiscard]] std::optional<std::filesystem::path>
    from_earlier_build(const std::string& name) const;

private:
    std::filesystem::path folder_;
    std::string prefix_; ///< Of the folders of this command.
};

/// Eight characters that stand for a text in a file's name.
std::string short_digest(std::string_view text);

/// The words of a command, and those within a line that it gives to a shell or within its scripts.
std::vector<std::string> words_behind(const std::vector<std::string>& command);

} // namespace stepprof::cli
