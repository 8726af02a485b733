#pragma once

// What can be learnt of a command before it runs.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::cli {

/// The file that a shell would run for this word.
std::optional<std::filesystem::path> find_program(const std::string& word);

/// Throws an Error that says why unless `word` can be run.
void require_program(const std::string& word);

/// A compiled program, as opposed to a script.
struct Binary {
    std::string name; ///< As the command gives it.
    std::filesystem::path path;
    bool is_static = false;
    bool is_privileged = false; ///< Set-user-ID or set-group-ID.
    bool names_mpi = false;     ///< It has the name of a routine that every MPI program uses.
    std::vector<std::string> libraries; ///< The sonames of all that it loads at start-up.
    std::vector<std::filesystem::path> library_files = {};
};

/// Whether one of them loads a library whose name has that start.
bool any_links(const std::vector<Binary>& binaries, std::string_view start);

/// Those that any of the command's words name, since all but one may belong to launchers.
std::vector<Binary> binaries_in(const std::vector<std::string>& command);

/// The symbols that a program and its libraries would still take from the library whose name starts
/// with `library`, if `preloaded` came first. They are sorted.
std::vector<std::string> symbols_taken_from(const std::string& library, const Binary& binary,
                                            const std::filesystem::path& preloaded);

} // namespace stepprof::cli
