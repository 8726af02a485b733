#include "utils/base/run_directory.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <array>

namespace stepprof {
namespace {

namespace fs = std::filesystem;

fs::path absolute_directory(const fs::path& path) {
    std::error_code error;
    fs::path result = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) {
        throw system_failure("cannot create " + path.string(), error.value());
    }
    return result.has_filename() ? result : result.parent_path();
}

} // namespace

bool holds_a_run(const fs::path& directory) {
    std::error_code error;
    for (fs::directory_iterator entry{directory, error}, end; !error && entry != end;
         entry.increment(error)) {
        const std::string name = entry->path().filename();
        const bool snapshot =
            name.ends_with(".h5") && (name.starts_with("interval-") || name.starts_with("tick-") ||
                                      name.starts_with("open."));
        if (snapshot || name == kKeyFileName) {
            return true;
        }
    }
    return false;
}

Claim claim_run_directory(const fs::path& wanted, const std::string& key, Nanoseconds now_unix) {
    const fs::path first = absolute_directory(wanted);
    const std::string contents = key + "\n" + std::to_string(now_unix) + "\n";
    for (int attempt = 0;; ++attempt) {
        fs::path path = first;
        if (attempt > 0) {
            path += "." + std::to_string(attempt);
        }
        std::error_code error;
        fs::create_directories(path, error);
        if (error) {
            throw system_failure("cannot create " + path.string(), error.value());
        }

        if (!holds_a_run(path) && claim_file(path / kKeyFileName, contents)) {
            Claim claim{{path, key, now_unix}, std::nullopt};
            if (attempt > 0) {
                claim.notice =
                    wanted.string() + " holds an earlier run, so this one goes to " + path.string();
            }
            return claim;
        }
        if (const auto owner = read_key_file(path); owner && owner->key == key) {
            return {*owner, std::nullopt};
        }
    }
}

std::optional<RunDirectory> read_key_file(const fs::path& directory) {
    const auto lines = split(read_file(directory / kKeyFileName).value_or(""), '\n');
    const auto started = lines.size() >= 2 ? to_integer(lines[1]) : std::nullopt;
    if (!started) {
        return std::nullopt;
    }
    return RunDirectory{directory, lines[0], *started};
}

std::string default_run_name(const fs::path& program, Nanoseconds now_unix) {
    const std::time_t seconds = now_unix / kSecond;
    std::tm local{};
    localtime_r(&seconds, &local);
    std::array<char, 32> stamp{};
    const std::size_t size = std::strftime(stamp.data(), stamp.size(), "-%Y%m%d-%H%M%S", &local);
    return "stepprof-" + program.filename().string() + std::string{stamp.data(), size};
}

} // namespace stepprof
