#pragma once

// Which directory a run gets. A directory belongs to whoever first links a key file into it; other
// processes join if they hold the same key, and otherwise move on to DIR.1, DIR.2 and so on.

#include "utils/base/job.hpp"
#include "utils/base/time.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace stepprof {

inline constexpr std::string_view kKeyFileName = ".stepprof-run";

/// Says why a run has no data, where that is known.
inline constexpr std::string_view kEmptyFileName = ".stepprof-empty";

struct RunDirectory {
    std::filesystem::path path; ///< Absolute.
    std::string key;
    Nanoseconds started_unix = 0; ///< The origin of all times in the run's files.

    /// Tells this run from every other, including one that was given the same key.
    [[nodiscard]] std::string id() const { return key + "@" + std::to_string(started_unix); }
};

struct Claim {
    RunDirectory run;
    /// What to tell the user, if this process created the run somewhere else than was asked.
    std::optional<std::string> notice;
    std::optional<std::string> failure = std::nullopt; ///< Why the claim is postponed.
};

/// Claims or joins `wanted`, or the first free directory after it. Throws an Error if none can be
/// created.
Claim claim_run_directory(const std::filesystem::path& wanted, const RunKey& key,
                          Nanoseconds now_unix);

/// The same for a default name in the working directory. Those hold the time, on which the
/// processes of a run need not agree, so it first looks for one with the same key.
Claim claim_default_directory(const std::filesystem::path& program, const RunKey& key,
                              Nanoseconds now_unix);

/// Either of the two, as `wanted` is empty or not. Where the file system refuses for a reason that
/// may pass, it gives the directory unclaimed, for a collector to try again.
Claim claim_or_postpone(const std::filesystem::path& wanted, const std::filesystem::path& program,
                        const RunKey& key, Nanoseconds now_unix);

/// Where a run is now. One that has lost its directory to another has moved on to the next free
/// one.
RunDirectory find_again(const RunDirectory& run);

/// A run that was copied without its hidden files counts too.
bool holds_a_run(const std::filesystem::path& directory);

/// The run that owns `directory`, if it has a key file.
std::optional<RunDirectory> read_key_file(const std::filesystem::path& directory);

/// The same from the contents of that file.
std::optional<RunDirectory> parse_key_file(const std::filesystem::path& directory,
                                           std::string_view contents);

/// stepprof-<program>-<date>-<time>, in local time.
std::string default_run_name(const std::filesystem::path& program, Nanoseconds now_unix);

} // namespace stepprof
