#include "pmpi/world.hpp"

#include "libprof/bindings/bridge.hpp"
#include "pmpi/handle_table.hpp"

#include <algorithm>

namespace stepprof::pmpi {
namespace {

constinit HandleTable<MPI_Comm, const Peers*> communicators;

int forget_communicator(MPI_Comm comm, int /*keyval*/, void* /*value*/, void* /*state*/) {
    Peers::release(communicators.take(comm));
    return MPI_SUCCESS;
}

World describe_world() {
    World world;
    PMPI_Comm_rank(MPI_COMM_WORLD, &world.place.rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &world.place.ranks);
    PMPI_Comm_group(MPI_COMM_WORLD, &world.group);
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, forget_communicator, &world.keyval, nullptr);
    const std::array types{MPI_DOUBLE, MPI_BYTE, MPI_INT, MPI_CHAR, MPI_FLOAT, MPI_PACKED};
    std::transform(types.begin(), types.end(), world.common_types.begin(), [](MPI_Datatype type) {
        int size = 0;
        PMPI_Type_size(type, &size);
        return World::KnownType{type, size};
    });
    int level = MPI_THREAD_MULTIPLE;
    PMPI_Query_thread(&level);
    threads_may_overlap = level == MPI_THREAD_MULTIPLE;
    return world;
}

/// Stands in for the peers of a communicator for which there was no memory. It knows none of them.
const Peers* nobody() noexcept {
    static const Peers none{MPI_COMM_NULL};
    return &none;
}

/// Of two threads that get here, only one may set the attribute, as a second deletes the first.
[[gnu::noinline]] const Peers* meet(MPI_Comm comm) noexcept {
    const Peers* own = nullptr;
    try {
        own = new Peers{comm};
    } catch (const std::bad_alloc&) {
        return nobody();
    }
    const Peers* kept = nobody();
    if (const auto table = communicators.access(); const Peers** entry = table.add(comm)) {
        kept = *entry = *entry != nullptr ? *entry : own;
    }
    if (kept == own) {
        PMPI_Comm_set_attr(comm, World::get()->keyval, nullptr);
    } else {
        Peers::release(own);
    }
    return kept;
}

} // namespace

bool is_running() noexcept {
    int initialized = 0;
    int finalized = 0;
    PMPI_Initialized(&initialized);
    PMPI_Finalized(&finalized);
    return initialized != 0 && finalized == 0;
}

const World* World::find() noexcept {
    if (!is_running()) {
        return nullptr;
    }
    static const World world = describe_world();
    known.store(&world, std::memory_order_release);
    return &world;
}

bool World::find_or_warn() noexcept {
    static constinit std::atomic<bool> warned{false};
    const bool found = find() != nullptr;
    if (!found && !warned.exchange(true)) {
        bridge::warn(
            "messages and sizes are not measured in a program that uses MPI without MPI_Init");
    }
    return found;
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

Rank Peers::translate(int rank) const noexcept {
    if (rank < 0 || rank >= std::ssize(known_)) {
        return kOutsideWorld;
    }
    int translated = MPI_UNDEFINED;
    PMPI_Group_translate_ranks(group_, 1, &rank, World::get()->group, &translated);
    translated = translated >= 0 ? translated : kOutsideWorld;
    known_[static_cast<std::size_t>(rank)].store(translated + kBias, std::memory_order_relaxed);
    return translated;
}

const Peers* Peers::hold(const Peers* peers) noexcept {
    if (peers != nullptr) {
        ++peers->holders_;
    }
    return peers;
}

void Peers::release(const Peers* peers) noexcept {
    if (peers != nullptr && --peers->holders_ == 0) {
        delete peers;
    }
}

const Peers* peers_of_other(MPI_Comm comm) noexcept {
    if (const auto table = communicators.access(); const Peers** known = table.find(comm)) {
        return *known;
    }
    return meet(comm);
}

} // namespace stepprof::pmpi
