#include "utils/cli/diagnose/run_store.hpp"

#include "analysis/query/profile_builder.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/options.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

/// Besides its words, what else may make a command do something different.
std::string setting_of(const std::vector<std::string>& command) {
    std::string text =
        shell_command(command) + "\nOMP_NUM_THREADS=" + variable("OMP_NUM_THREADS").value_or("");
    for (const RecordingOption& option : recording_options()) {
        if (const auto value = variable(option.variable())) {
            text += "\n" + option.variable() + "=" + *value;
        }
    }
    return text + "\n";
}

bool is_script(const fs::path& file) {
    const std::string ending = file.extension();
    return ending == ".py" || ending == ".sh" || ending == ".jl";
}

/// Programs and scripts by their contents, and the libraries that they load by their sizes and
/// times. Another file on the command line may as well be an output, which each run changes.
std::string build_of(const std::vector<std::string>& command, const std::vector<Binary>& binaries) {
    std::string text;
    for (const std::string& word : command) {
        if (const auto file = is_script(word) ? fs::path{word} : find_program(word)) {
            text += short_digest(read_file(*file).value_or(""));
        }
    }
    for (const Binary& binary : binaries) {
        text += short_digest(read_file(binary.path).value_or(""));
        for (const fs::path& library : binary.library_files) {
            std::error_code gone;
            text += fmt::format(" {} {}", fs::file_size(library, gone),
                                fs::last_write_time(library, gone).time_since_epoch().count());
        }
    }
    return text;
}

bool is_complete(const fs::path& run) {
    try {
        const analysis::OnDamage refuse = [](const std::string& problem) { throw Error{problem}; };
        return analysis::read_run(analysis::Run::open(run, refuse), {}).overview.state ==
               analysis::RunState::Complete;
    } catch (const Error&) {
        return false;
    }
}

} // namespace

std::vector<std::string> words_behind(const std::vector<std::string>& command) {
    constexpr std::uintmax_t largest_script = 1 << 16;
    std::set<std::string> words{command.begin(), command.end()};
    const auto add_words_of = [&words](std::string text) {
        std::replace_if(
            text.begin(), text.end(),
            [](char letter) {
                return std::string_view{"\t\r\n\"';|&()<>="}.find(letter) != std::string_view::npos;
            },
            ' ');
        for (const std::string& word : split(text, ' ')) {
            words.insert(word);
        }
    };
    add_words_of(joined(command, " "));
    for (const std::string& word : std::set{words}) {
        std::error_code absent;
        const fs::path file = is_script(word) ? fs::path{word} : find_program(word).value_or("");
        if (fs::file_size(file, absent) <= largest_script) {
            if (const std::string text = read_file(file).value_or("");
                is_script(word) || text.starts_with("#!")) {
                add_words_of(text);
            }
        }
    }
    words.erase("");
    return {words.begin(), words.end()};
}

/// Fowler, Noll and Vo's hash, which unlike the library's is the same in every build.
std::string short_digest(std::string_view text) {
    std::uint64_t hash = 0xcbf29ce484222325;
    for (const char byte : text) {
        hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
    }
    return fmt::format("{:08x}", static_cast<std::uint32_t>(hash ^ hash >> 32U));
}

RunStore::RunStore(const fs::path& directory, const std::vector<std::string>& command,
                   const std::vector<Binary>& binaries)
    : prefix_{short_digest(setting_of(command)) + "-"} {
    folder_ = directory / (prefix_ + short_digest(build_of(words_behind(command), binaries)));
    if (std::error_code failure; !fs::create_directories(folder_, failure) && failure) {
        throw Error{"cannot create " + folder_.string() + ": " + failure.message()};
    }
    // Its time also tells which build has been diagnosed last.
    replace_file(folder_ / "command.txt", setting_of(command));
}

RunStore::State RunStore::look_up(const std::string& name) const {
    const fs::path run = folder_ / name;
    if (!fs::exists(run)) {
        return State::Absent;
    }
    if (analysis::list_directory(run).running) {
        return State::Running;
    }
    if (is_complete(run)) {
        return State::Complete;
    }
    tell(run.string() + " has not come to its end; it is kept as " +
         set_aside(name).filename().string());
    return State::Absent;
}

fs::path RunStore::set_aside(const std::string& name) const {
    fs::path kept;
    for (int number = 1; kept.empty() || fs::exists(kept); ++number) {
        kept = folder_ / fmt::format("{}.failed-{}", name, number);
    }
    std::error_code absent;
    fs::rename(folder_ / name, kept, absent);
    fs::copy_file(folder_ / (name + ".log"), kept.string() + ".log", absent);
    return kept;
}

std::optional<fs::path> RunStore::from_earlier_build(const std::string& name) const {
    std::optional<std::pair<fs::file_time_type, fs::path>> latest;
    for (const fs::path& build : entries_of(folder_.parent_path())) {
        std::error_code gone;
        const std::pair found{fs::last_write_time(build / "command.txt", gone), build / name};
        if (build.filename() != folder_.filename() &&
            build.filename().string().starts_with(prefix_) && (!latest || found > *latest) &&
            is_complete(found.second)) {
            latest = found;
        }
    }
    return latest ? std::optional{latest->second} : std::nullopt;
}

} // namespace stepprof::cli
