#include "pmpi/tracing.hpp"

#include "pmpi/handle_table.hpp"
#include "pmpi/receive_order.hpp"

#include <numeric>

namespace stepprof::pmpi {
namespace {

/// Something that is counted.
struct Tallied {
    enum class Kind : std::uint32_t { None, Sent, Received, Collectives, Communicators };

    Kind kind = Kind::None;
    std::uint32_t communicator = 0; ///< For communicators, the hash of their members.
    Rank peer = 0;
    std::int32_t tag = 0;

    bool operator==(const Tallied&) const = default;
};

std::uint32_t mixed(std::uint64_t number) noexcept {
    number = (number + 1) * 0x9e3779b97f4a7c15U;
    return static_cast<std::uint32_t>((number ^ number >> 29U) * 0xbf58476d1ce4e5b9U >> 32U);
}

} // namespace
} // namespace stepprof::pmpi

template <>
struct std::hash<stepprof::pmpi::Tallied> {
    std::size_t operator()(const stepprof::pmpi::Tallied& key) const noexcept {
        const auto [first, second] = std::bit_cast<std::array<std::uint64_t, 2>>(key);
        return first + stepprof::pmpi::mixed(second);
    }
};

namespace stepprof::pmpi {
namespace {

constinit HandleTable<Tallied, std::uint32_t> counts;
constinit HandleTable<Tallied, ReceiveOrder> receives;
constinit std::atomic<std::uint64_t> receives_posted{0};

/// What `count` makes of the key's entry. A program may never use a tag twice, so there is a limit
/// to what is counted.
template <class Entry>
std::uint32_t number_from(HandleTable<Tallied, Entry>& all, const Tallied& key,
                          auto count) noexcept {
    constexpr std::size_t most_keys = 1'000'000;
    const auto table = all.access();
    Entry* entry = table.size() < most_keys ? table.add(key) : table.find(key);
    return entry != nullptr ? count(*entry) : kNoNumber;
}

/// How many came before.
std::uint32_t count_one(const Tallied& key) noexcept {
    return number_from(counts, key, [](std::uint32_t& count) { return count++; });
}

/// It does not depend on their order.
std::uint32_t hash_of_members(MPI_Comm comm, int (*get_group)(MPI_Comm, MPI_Group*)) noexcept {
    MPI_Group group = MPI_GROUP_NULL;
    int size = 0;
    get_group(comm, &group);
    PMPI_Group_size(group, &size);
    std::uint32_t hash = 0;
    // Translating takes quadratic time, and one that has everyone needs none.
    for (int rank = 0; rank < size && size != World::get()->place.ranks; ++rank) {
        int translated = 0;
        PMPI_Group_translate_ranks(group, 1, &rank, World::get()->group, &translated);
        hash += mixed(static_cast<std::uint64_t>(translated));
    }
    PMPI_Group_free(&group);
    return hash;
}

bool joins_two_groups(MPI_Comm comm) noexcept {
    int inter = 0;
    PMPI_Comm_test_inter(comm, &inter);
    return inter != 0;
}

std::uint32_t hash_of_members(MPI_Comm comm) noexcept {
    return hash_of_members(comm, PMPI_Comm_group) +
           (joins_two_groups(comm) ? hash_of_members(comm, PMPI_Comm_remote_group) : 0);
}

std::uint32_t id_for(std::uint32_t members, std::uint32_t age) noexcept {
    return std::max(mixed(std::uint64_t{members} << 32U | age), 1U);
}

/// Ranks may first use their communicators in different orders. So those whose making was not seen,
/// as by MPI_Comm_idup, share one id with all such that have the same members.
std::uint32_t id_of(MPI_Comm comm) noexcept {
    const Peers* peers = peers_of(comm);
    if (peers != nullptr && peers->trace_id == 0) {
        peers->trace_id = id_for(hash_of_members(comm), kNoNumber);
    }
    return peers != nullptr ? peers->trace_id.load() : 0;
}

Tallied channel(Tallied::Kind kind, const Envelope& envelope, Rank peer, int tag) noexcept {
    return {kind, envelope.communicator, peer, tag};
}

} // namespace

Envelope envelope_for(MPI_Comm comm, int tag) noexcept {
    return {.communicator = id_of(comm), .tag = tag};
}

void post(Envelope& envelope, std::optional<Rank> peer) noexcept {
    envelope.posted = bridge::start_of_call();
    envelope.turn = ++receives_posted;
    envelope.number = kNoNumber;
    if (peer && envelope.tag != MPI_ANY_TAG) {
        envelope.number =
            number_from(receives, channel(Tallied::Kind::Received, envelope, *peer, envelope.tag),
                        [&](ReceiveOrder& order) { return order.post(envelope.turn); });
    }
}

void withdraw(const Envelope& envelope, std::optional<Rank> peer) noexcept {
    if (peer && envelope.number != kNoNumber) {
        const auto table = receives.access();
        if (ReceiveOrder* order =
                table.find(channel(Tallied::Kind::Received, envelope, *peer, envelope.tag))) {
            order->cancel(envelope.turn);
        }
    }
}

void trace_send(const Envelope& envelope, Rank peer, std::int64_t bytes) noexcept {
    bridge::trace({.kind = TracedTransfer::Kind::Send,
                   .peer = peer,
                   .tag = envelope.tag,
                   .communicator = envelope.communicator,
                   .number = count_one(channel(Tallied::Kind::Sent, envelope, peer, envelope.tag)),
                   .bytes = bytes});
}

void trace_receive(const Envelope& envelope, Rank peer, int tag, std::int64_t bytes) noexcept {
    const auto complete = [&envelope](ReceiveOrder& order) {
        const bool is_numbered = envelope.number != kNoNumber;
        return order.complete(envelope.turn,
                              is_numbered ? std::optional{envelope.number} : std::nullopt);
    };
    bridge::trace({.kind = TracedTransfer::Kind::Receive,
                   .peer = peer,
                   .tag = tag,
                   .communicator = envelope.communicator,
                   .number = number_from(
                       receives, channel(Tallied::Kind::Received, envelope, peer, tag), complete),
                   .bytes = bytes,
                   .posted = envelope.posted});
}

namespace rules {

void trace_rooted(const Call& call, int root, MPI_Comm comm) noexcept {
    if (!call.has_succeeded() || joins_two_groups(comm)) {
        return;
    }
    const std::uint32_t id = id_of(comm);
    int members = 0;
    PMPI_Comm_size(comm, &members);
    bridge::trace({.kind = TracedTransfer::Kind::Collective,
                   .peer = root >= 0 ? world_rank(peers_of(comm), root) : kOutsideWorld,
                   .communicator = id,
                   .number = count_one({Tallied::Kind::Collectives, id}),
                   .members = members,
                   .bytes = std::max<std::int64_t>(call.size(), 0)});
}

void trace_collective(const Call& call, MPI_Comm comm) noexcept {
    trace_rooted(call, -1, comm);
}

/// Its members make it together, so they agree on how many they have made before.
void name_communicator(const Call& call, const Communicators& made) noexcept {
    if (MPI_Comm comm = call.has_succeeded() ? made[0] : MPI_COMM_NULL; comm != MPI_COMM_NULL) {
        const std::uint32_t members = hash_of_members(comm);
        peers_of_other(comm)->trace_id =
            id_for(members, count_one({Tallied::Kind::Communicators, members}));
    }
}

} // namespace rules
} // namespace stepprof::pmpi
