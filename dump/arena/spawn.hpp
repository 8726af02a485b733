#pragma once

#include <string>
#include <vector>

namespace stepprof::arena {

/// Who is to reap the collector. A launcher does, since the first process of a container often
/// reaps nothing.
enum class Adoption { ByOthers, ByCaller };

/// Starts the collector so that the application cannot notice: it is not our child, so there is no
/// SIGCHLD and nothing for wait() to find, and no fork handler runs. It gets a session of its own,
/// the descriptor `passed`, no LD_PRELOAD, and every signal blocked. Throws an Error on failure.
void spawn_detached(const std::vector<std::string>& command, int passed, Adoption adoption);

} // namespace stepprof::arena
