#include "utils/cli/program_file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/environment.hpp"

#include <fstream>

#include <unistd.h>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

/// Leaves the reason in errno.
bool is_runnable(const fs::path& path) {
    if (std::error_code ignored; fs::is_directory(path, ignored)) {
        errno = EISDIR;
        return false;
    }
    return access(path.c_str(), X_OK) == 0;
}

/// Enough of a file to hold the names of the symbols that a program imports.
std::string start_of(const fs::path& path) {
    std::string start(std::size_t{1} << 20U, '\0');
    if (std::error_code ignored; fs::is_regular_file(path, ignored)) {
        std::ifstream{path, std::ios::binary}.read(start.data(), std::ssize(start));
    }
    return start;
}

std::optional<Binary> examine(const std::string& word, const fs::path& path) {
    using namespace std::string_view_literals;
    const std::string start = start_of(path);
    if (!start.starts_with("\177ELF")) {
        return std::nullopt;
    }
    Binary binary{.name = word, .libraries = {}};
    for (const std::string_view name : {"\0MPI_Init\0"sv, "\0MPI_Comm_rank\0"sv}) {
        binary.names_mpi |= start.find(name) != std::string::npos;
    }
    std::error_code ignored;
    binary.is_privileged = (fs::status(path, ignored).permissions() &
                            (fs::perms::set_uid | fs::perms::set_gid)) != fs::perms::none;
    const std::string listing =
        output_of({"/bin/sh", "-c", "LC_ALL=C ldd \"$0\" 2>&1; true", fs::absolute(path)});
    for (const std::string& line : split(listing, '\n')) {
        binary.is_static |= line == "not a dynamic executable" || line == "statically linked";
        if (const auto words = split(line, ' '); words.size() > 1 && words[1] == "=>") {
            binary.libraries.push_back(words[0]);
        }
    }
    return binary;
}

} // namespace

std::optional<fs::path> find_program(const std::string& word) {
    if (word.find('/') != std::string::npos) {
        return is_runnable(word) ? std::optional<fs::path>{word} : std::nullopt;
    }
    for (const std::string& directory : split(variable("PATH").value_or("/bin:/usr/bin"), ':')) {
        if (fs::path path = fs::path{directory} / word; is_runnable(path)) {
            return path;
        }
    }
    return std::nullopt;
}

void require_program(const std::string& word) {
    if (find_program(word)) {
        return;
    }
    if (word.find('/') != std::string::npos) {
        throw system_failure("cannot run " + quote(word));
    }
    throw Error{"cannot run " + quote(word) + ": it is not on the PATH" +
                (is_runnable(word) ? "; did you mean ./" + word + "?" : "")};
}

std::vector<Binary> binaries_in(const std::vector<std::string>& command) {
    std::vector<Binary> binaries;
    for (const std::string& word : command) {
        // mpirun also looks in the working directory.
        const fs::path path = find_program(word).value_or(word);
        if (auto binary = is_runnable(path) ? examine(word, path) : std::nullopt) {
            binaries.push_back(std::move(*binary));
        }
    }
    return binaries;
}

} // namespace stepprof::cli
