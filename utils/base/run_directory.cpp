#include "utils/base/run_directory.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <algorithm>
#include <array>

namespace stepprof {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kDefaultPrefix = "stepprof-";

fs::path absolute_directory(const fs::path& path) {
    std::error_code error;
    fs::path result = fs::weakly_canonical(fs::absolute(path, error), error);
    if (error) {
        throw system_failure("cannot create " + path.string(), error.value());
    }
    return result.has_filename() ? result : result.parent_path();
}

fs::path attempt_at(const fs::path& first, int attempt) {
    return attempt == 0 ? first : fs::path{first.string() + "." + std::to_string(attempt)};
}

/// Whether the rank has not been in this run before.
bool take_seat(const fs::path& directory, const RunKey& key) {
    if (!key.seat) {
        return true;
    }
    const fs::path seats = directory / ".stepprof-ranks";
    std::error_code error;
    fs::create_directory(seats, error);
    return fs::create_directory(seats / std::to_string(*key.seat), error) || error;
}

std::optional<RunDirectory> join(const fs::path& directory, const RunKey& key) {
    auto owner = read_key_file(directory);
    return owner && owner->key == key.text && take_seat(directory, key) ? owner : std::nullopt;
}

std::optional<RunDirectory> join_any_default(const fs::path& parent, const RunKey& key) {
    std::error_code error;
    for (fs::directory_iterator entry{parent, error}, end; !error && entry != end;
         entry.increment(error)) {
        if (entry->path().filename().string().starts_with(kDefaultPrefix)) {
            if (auto run = join(entry->path(), key)) {
                return run;
            }
        }
    }
    return std::nullopt;
}

/// Lets one process of a run at a time choose its directory. It is a directory, since making one is
/// atomic on every file system. A holder that has died is waited for only so long.
class Turn {
public:
    explicit Turn(fs::path path) : path_{std::move(path)} {}
    Turn(const Turn&) = delete;
    Turn& operator=(const Turn&) = delete;
    ~Turn() {
        if (std::error_code ignored; taken_) {
            fs::remove(path_, ignored);
        }
    }

    bool try_take() {
        std::error_code error;
        taken_ = fs::create_directory(path_, error) || (error && error != std::errc::file_exists) ||
                 monotonic_now() > deadline_;
        return taken_;
    }

private:
    fs::path path_;
    Nanoseconds deadline_ = monotonic_now() + 10 * kSecond;
    bool taken_ = false;
};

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

Claim claim_run_directory(const fs::path& wanted, const RunKey& key, Nanoseconds now_unix) {
    const fs::path first = absolute_directory(wanted);
    const std::string contents = key.text + "\n" + std::to_string(now_unix) + "\n";
    for (int attempt = 0;; ++attempt) {
        const fs::path path = attempt_at(first, attempt);
        std::error_code error;
        fs::create_directories(path, error);
        if (error) {
            throw system_failure("cannot create " + path.string(), error.value());
        }

        if (!holds_a_run(path) && claim_file(path / kKeyFileName, contents)) {
            take_seat(path, key);
            Claim claim{{path, key.text, now_unix}, std::nullopt};
            if (attempt > 0) {
                claim.notice =
                    wanted.string() + " holds an earlier run, so this one goes to " + path.string();
            }
            return claim;
        }
        if (const auto run = join(path, key)) {
            return {*run, std::nullopt};
        }
    }
}

Claim claim_default_directory(const fs::path& program, const RunKey& key, Nanoseconds now_unix) {
    const fs::path here = absolute_directory(".");
    Turn turn{here / (".stepprof-turn-" + std::to_string(std::hash<std::string>{}(key.text)))};
    for (;; nap(10 * kMillisecond)) {
        const bool ours = turn.try_take();
        if (const auto run = join_any_default(here, key)) {
            return {*run, std::nullopt};
        }
        if (ours) {
            return claim_run_directory(default_run_name(program, now_unix), key, now_unix);
        }
    }
}

Claim claim_or_postpone(const fs::path& wanted, const fs::path& program, const RunKey& key,
                        Nanoseconds now_unix) {
    try {
        return wanted.empty() ? claim_default_directory(program, key, now_unix)
                              : claim_run_directory(wanted, key, now_unix);
    } catch (const SystemError& error) {
        constexpr std::array passing{EACCES, EDQUOT, EIO, ENOSPC, EPERM, EROFS, ESTALE};
        if (std::find(passing.begin(), passing.end(), error.code()) == passing.end()) {
            throw;
        }
        const fs::path path =
            wanted.empty() ? fs::path{default_run_name(program, now_unix)} : wanted;
        return {{fs::absolute(path), key.text, now_unix}, std::nullopt, error.what()};
    }
}

RunDirectory find_again(const RunDirectory& run) {
    std::error_code ignored;
    for (int attempt = 0; fs::exists(attempt_at(run.path, attempt), ignored); ++attempt) {
        if (const auto owner = read_key_file(attempt_at(run.path, attempt));
            owner && owner->id() == run.id()) {
            return *owner;
        }
    }
    return run;
}

std::optional<RunDirectory> read_key_file(const fs::path& directory) {
    return parse_key_file(directory, read_file(directory / kKeyFileName).value_or(""));
}

std::optional<RunDirectory> parse_key_file(const fs::path& directory, std::string_view contents) {
    const auto lines = split(contents, '\n');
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
    return std::string{kDefaultPrefix} + program.filename().string() +
           std::string{stamp.data(), size};
}

} // namespace stepprof
