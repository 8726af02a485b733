#pragma once

// From the ranks of any communicator to those of MPI_COMM_WORLD.

#include "pmpi/mpi.hpp"
#include "utils/base/traffic.hpp"

#include <array>
#include <atomic>
#include <vector>

namespace stepprof::pmpi {

/// Whether it is between MPI_Init and MPI_Finalize.
bool is_running() noexcept;

struct World {
    struct KnownType {
        MPI_Datatype type;
        std::int64_t size;
    };

    JobPlace place;
    std::array<KnownType, 6>
        common_types{}; ///< Predefined ones, whose sizes need not be asked again.
    MPI_Group group = MPI_GROUP_NULL;
    int keyval =
        MPI_KEYVAL_INVALID; ///< Of the attribute that tells us when a communicator is freed.

    /// Null until MPI_COMM_WORLD exists, which in a program of MPI sessions it never does.
    static const World* get() noexcept {
        const World* world = known.load(std::memory_order_acquire);
        return world != nullptr ? world : find();
    }

    /// For a call that has succeeded, and whose size goes uncounted if this is false.
    static bool exists_or_warn() noexcept {
        return known.load(std::memory_order_acquire) != nullptr || find_or_warn();
    }

    static bool find_or_warn() noexcept;
    static const World* find() noexcept;
    static inline constinit std::atomic<const World*> known{nullptr};
};

/// Those that a communicator can send to: its group, or its remote group. Each is translated when
/// first met, since translating a whole group takes quadratic time. Thread-safe.
class Peers {
public:
    /// Its one holder is the communicator.
    explicit Peers(MPI_Comm comm);
    Peers(const Peers&) = delete;
    Peers& operator=(const Peers&) = delete;
    ~Peers();

    [[nodiscard]] Rank world_rank(int rank) const noexcept {
        const Rank known =
            0 <= rank && rank < std::ssize(known_)
                ? known_[static_cast<std::size_t>(rank)].load(std::memory_order_relaxed)
                : 0;
        return known != 0 ? known - kBias : translate(rank);
    }

    // A receive may outlive its communicator. The last to let go destroys the object, and so calls
    // into MPI. Both take null too.
    static const Peers* hold(const Peers* peers) noexcept;
    static void release(const Peers* peers) noexcept;

    mutable std::atomic<std::uint32_t> trace_id{0}; ///< The communicator's, once it has one.

private:
    static constexpr Rank kBias = 1 - kOutsideWorld;

    [[nodiscard]] Rank translate(int rank) const noexcept;

    MPI_Group group_ = MPI_GROUP_NULL;
    mutable std::vector<std::atomic<Rank>>
        known_; ///< World ranks plus kBias, so that 0 is "not yet".
    mutable std::atomic<int> holders_{1};
};

const Peers* peers_of_other(MPI_Comm comm) noexcept;

/// Null for MPI_COMM_WORLD. They last as long as the communicator.
inline const Peers* peers_of(MPI_Comm comm) noexcept {
    return comm == MPI_COMM_WORLD ? nullptr : peers_of_other(comm);
}

inline Rank world_rank(const Peers* peers, int rank) noexcept {
    return peers != nullptr ? peers->world_rank(rank) : rank;
}

} // namespace stepprof::pmpi
