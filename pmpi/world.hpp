#pragma once

// From the ranks of any communicator to those of MPI_COMM_WORLD.

#include "pmpi/mpi.hpp"
#include "utils/base/traffic.hpp"

#include <atomic>
#include <memory>
#include <vector>

namespace stepprof::pmpi {

struct World {
    JobPlace place;
    MPI_Group group = MPI_GROUP_NULL;
    int keyval =
        MPI_KEYVAL_INVALID; ///< Of the attribute that tells us when a communicator is freed.

    /// Null until MPI_COMM_WORLD exists, which in a program of MPI sessions it never does.
    static const World* get() noexcept {
        const World* world = known.load(std::memory_order_acquire);
        return world != nullptr ? world : find();
    }

    static const World* find() noexcept;
    static inline constinit std::atomic<const World*> known{nullptr};
};

/// Those that a communicator can send to: its group, or its remote group. Each is translated when
/// first met, since translating a whole group takes quadratic time. Thread-safe.
class Peers {
public:
    explicit Peers(MPI_Comm comm);
    Peers(const Peers&) = delete;
    Peers& operator=(const Peers&) = delete;
    ~Peers();

    [[nodiscard]] Rank world_rank(int rank) const noexcept;

private:
    MPI_Group group_ = MPI_GROUP_NULL;
    mutable std::vector<std::atomic<Rank>> known_; ///< World ranks plus 2, so that 0 is "not yet".
};

/// Null for MPI_COMM_WORLD. It is shared, since a receive may outlive its communicator.
using PeersOf = std::shared_ptr<const Peers>;

PeersOf peers_of_other(MPI_Comm comm) noexcept;

inline PeersOf peers_of(MPI_Comm comm) noexcept {
    return comm == MPI_COMM_WORLD ? nullptr : peers_of_other(comm);
}

inline Rank world_rank(const PeersOf& peers, int rank) noexcept {
    return peers ? peers->world_rank(rank) : rank;
}

} // namespace stepprof::pmpi
