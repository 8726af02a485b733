#include "utils/cli/program_file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/environment.hpp"

#include <fstream>
#include <set>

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
    Binary binary{.name = word, .path = fs::absolute(path), .libraries = {}};
    for (const std::string_view name : {"\0MPI_Init\0"sv, "\0MPI_Comm_rank\0"sv}) {
        binary.names_mpi |= start.find(name) != std::string::npos;
    }
    std::error_code ignored;
    binary.is_privileged = (fs::status(path, ignored).permissions() &
                            (fs::perms::set_uid | fs::perms::set_gid)) != fs::perms::none;
    const std::string listing =
        output_of({"/bin/sh", "-c", "LC_ALL=C ldd \"$0\" 2>&1; true", binary.path});
    for (const std::string& line : split(listing, '\n')) {
        binary.is_static |= line == "not a dynamic executable" || line == "statically linked";
        if (const auto words = split(line, ' '); words.size() > 1 && words[1] == "=>") {
            binary.libraries.push_back(words[0]);
            binary.library_files.emplace_back(words.size() > 2 ? words[2] : "");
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

bool any_links(const std::vector<Binary>& binaries, std::string_view start) {
    return std::any_of(binaries.begin(), binaries.end(), [start](const Binary& binary) {
        return std::any_of(binary.libraries.begin(), binary.libraries.end(),
                           [start](const std::string& name) { return name.starts_with(start); });
    });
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

std::vector<std::string> symbols_taken_from(const std::string& library, const Binary& binary,
                                            const fs::path& preloaded) {
    // The loader binds every symbol without running the program, and logs each as in:
    //   binding file ./app [0] to /lib/libgomp.so.1 [0]: normal symbol `GOMP_teams4' [GOMP_5.1]
    const char* script = "unset LD_DEBUG_OUTPUT; LC_ALL=C LD_PRELOAD=$1 LD_DEBUG=bindings "
                         "ldd -r \"$0\" 2>&1 | grep -F \"/$2\"; true";
    const std::string log = output_of({"/bin/sh", "-c", script, binary.path, preloaded, library});
    std::set<std::string> symbols;
    for (const std::string& line : split(log, '\n')) {
        const std::size_t provider = line.find("] to ");
        const std::size_t symbol = line.rfind('`');
        const std::size_t mention = line.find('/' + library);
        if (provider < mention && mention < symbol && symbol != std::string::npos) {
            symbols.insert(line.substr(symbol + 1, line.find('\'', symbol) - symbol - 1));
        }
    }
    return {symbols.begin(), symbols.end()};
}

} // namespace stepprof::cli
