#include "pmpi/world.hpp"

#include "pmpi/handle_table.hpp"

namespace stepprof::pmpi {
namespace {

using Communicators = HandleTable<MPI_Comm, PeersOf>;

int forget_communicator(MPI_Comm comm, int /*keyval*/, void* /*value*/, void* /*state*/) {
    Communicators::instance().take(comm);
    return MPI_SUCCESS;
}

bool is_running() {
    int initialized = 0;
    int finalized = 0;
    PMPI_Initialized(&initialized);
    PMPI_Finalized(&finalized);
    return initialized != 0 && finalized == 0;
}

World describe_world() {
    World world;
    PMPI_Comm_rank(MPI_COMM_WORLD, &world.place.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &world.place.ranks);
    PMPI_Comm_group(MPI_COMM_WORLD, &world.group);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_communicator, &world.keyval, nullptr);
    int level = MPI_THREAD_MULTIPLE;
    PMPI_Query_thread(&level);
    threads_may_overlap = level == MPI_THREAD_MULTIPLE;
    return world;
}

/// Stands in for the peers of a communicator for which there was no memory. It knows none of them.
PeersOf nobody() noexcept {
    static const Peers none{MPI_COMM_NULL};
    return {PeersOf{}, &none};
}

} // namespace

const World* World::find() noexcept {
    if (!is_running()) {
        return nullptr;
    }
    static const World world = describe_world();
    known.store(&world, std::memory_order_release);
    return &world;
}

Peers::Peers(MPI_Comm comm) {
    if (comm == MPI_COMM_NULL) {
        return;
    }
    int inter = 0;
    int size = 0;
    PMPI_Comm_test_inter(comm, &inter);
    (inter != 0 ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
    known_ = std::vector<std::atomic<Rank>>(static_cast<std::size_t>(size));
    (inter != 0 ? PMPI_Comm_remote_group : PMPI_Comm_group)(comm, &group_);
}

Peers::~Peers() {
    if (group_ != MPI_GROUP_NULL && is_running()) {
        PMPI_Group_free(&group_);
    }
}

Rank Peers::world_rank(int rank) const noexcept {
    constexpr Rank bias = 1 - kOutsideWorld;
    if (rank < 0 || rank >= std::ssize(known_)) {
        return kOutsideWorld;
    }
    std::atomic<Rank>& known = known_[static_cast<std::size_t>(rank)];
    if (known.load(std::memory_order_relaxed) == 0) {
        int translated = MPI_UNDEFINED;
        PMPI_Group_translate_ranks(group_, 1, &rank, World::get()->group, &translated);
        known.store((translated >= 0 ? translated : kOutsideWorld) + bias,
                    std::memory_order_relaxed);
    }
    return known.load(std::memory_order_relaxed) - bias;
}

PeersOf peers_of_other(MPI_Comm comm) noexcept {
    PeersOf peers;
    Communicators::instance().use([&](const auto& map) {
        if (const auto known = map.find(comm); known != map.end()) {
            peers = known->second;
        }
    });
    if (peers) {
        return peers;
    }
    try {
        peers = std::make_shared<const Peers>(comm);
    } catch (const std::bad_alloc&) {
        return nobody();
    }
    // Of two threads that get here, only one may set the attribute, as a second deletes the first.
    bool first = false;
    Communicators::instance().use([&](auto& map) { first = map.try_emplace(comm, peers).second; });
    if (first) {
        PMPI_Comm_set_attr(comm, World::get()->keyval, nullptr);
    }
    return peers;
}

} // namespace stepprof::pmpi
