#pragma once

// Which time is work and which is waiting, for profiles and traces alike.

#include "dump/model/snapshot.hpp"

#include <vector>

namespace stepprof::analysis {

enum class Waiting : std::uint8_t { No, Mpi, Lock, OpenMp };

/// What a region waits for, whoever has called it.
inline Waiting waiting_in(const model::Path& path) {
    if (is_mpi(path.category) || (path.category == Category::Io && path.name.starts_with("MPI_"))) {
        return Waiting::Mpi;
    }
    if (path.category == Category::Lock) {
        return Waiting::Lock;
    }
    return path.category == Category::OpenMpWait ? Waiting::OpenMp : Waiting::No;
}

/// For each path. What runs inside a wait is part of it, except in OpenMP's, where it is a task.
inline std::vector<Waiting> waiting_paths(const std::vector<model::Path>& paths) {
    std::vector<Waiting> waiting(paths.size(), Waiting::No);
    for (std::size_t id = 1; id < paths.size(); ++id) {
        const auto parent = static_cast<std::size_t>(paths[id].parent);
        const bool inherits =
            waiting[parent] != Waiting::No && paths[parent].category != Category::OpenMpWait;
        waiting[id] = inherits ? waiting[parent] : waiting_in(paths[id]);
    }
    return waiting;
}

} // namespace stepprof::analysis
