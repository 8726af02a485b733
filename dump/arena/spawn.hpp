#pragma once

#include <array>
#include <string>
#include <vector>

namespace stepprof::arena {

/// Who is to reap the collector. A launcher does, since the first process of a container often
/// reaps nothing.
enum class Adoption { ByOthers, ByCaller };

/// Starts the collector so that the application cannot notice: it is not our child, so there is no
/// SIGCHLD and nothing for wait() to find, and no fork handler runs. It gets a session of its own,
/// the present environment without LD_PRELOAD, and every signal blocked.
class Spawner {
public:
    Spawner(std::vector<std::string> command, Adoption adoption);
    Spawner(const Spawner&) = delete;
    Spawner& operator=(const Spawner&) = delete;

    /// The program inherits `passed`, and gets its number as a first argument. This allocates only
    /// to throw an Error, so a signal handler may call it.
    void spawn(int passed);

private:
    std::vector<std::string> command_;
    std::vector<std::string> variables_;
    std::array<char, 16> passed_number_{};
    std::vector<const char*> arguments_;
    std::vector<const char*> environment_;
    Adoption adoption_;
};

} // namespace stepprof::arena
