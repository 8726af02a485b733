#include "pmpi/pending.hpp"
#include "pmpi/rules.hpp"

namespace stepprof::pmpi::rules {
namespace {

using Kind = Pending::Kind;

/// The communicator of a message that has been matched and not yet received. Having a type of its
/// own keeps the table apart from that of communicators, where both handles are plain integers.
struct Matched {
    PeersOf peers;
};
using MatchedMessages = HandleTable<MPI_Message, Matched>;

void remember(MPI_Request request, Pending pending) {
    static constinit std::uint64_t serial = 0; // Under the table's lock.
    PendingRequests::instance().use([&](auto& map) {
        pending.serial = ++serial;
        std::swap(map[request], pending);
    });
}

void count_posted(Call& call, Direction direction, Count count, MPI_Datatype type, int peer,
                  MPI_Comm comm) {
    if (peer >= 0) {
        call.passed(direction, world_rank(peers_of(comm), peer), bytes_of(count, type));
    }
}

/// Makes the call, and returns whether `status` then tells what it has received.
bool make_with(Call& call, Statuses status, MPI_Status& room) {
    if (status.are_ignored()) {
        status.redirect_to(&room);
    }
    return call.make() && !status.are_ignored();
}

MatchedMessages::Map::node_type take_matched(Message message) {
    return message ? MatchedMessages::instance().take(message[0])
                   : MatchedMessages::Map::node_type{};
}

} // namespace

void send(Call& call, Count count, MPI_Datatype type, int to, MPI_Comm comm) {
    if (call.make()) {
        count_posted(call, Direction::Sent, count, type, to, comm);
    }
}

void receive(Call& call, MPI_Comm comm, Statuses status) {
    if (MPI_Status room{}; make_with(call, status, room)) {
        call.received(peers_of(comm), status[0]);
    }
}

void post_receive(Call& call, int from, MPI_Comm comm, Requests request) {
    if (call.make() && from != MPI_PROC_NULL) {
        remember(request[0], {.kind = Kind::Receive, .receiving = true, .peers = peers_of(comm)});
    }
}

void exchange(Call& call, Count count, MPI_Datatype type, int to, MPI_Comm comm, Statuses status) {
    if (MPI_Status room{}; make_with(call, status, room)) {
        call.received(peers_of(comm), status[0]);
    }
    if (call.has_succeeded()) {
        count_posted(call, Direction::Sent, count, type, to, comm);
    }
}

/// MPICH leaves the status of such a request empty, so its receive counts as it is posted.
void post_exchange(Call& call, Count count, MPI_Datatype type, int to, Count count_in,
                   MPI_Datatype type_in, int from, MPI_Comm comm) {
    if (call.make()) {
        count_posted(call, Direction::Sent, count, type, to, comm);
        count_posted(call, Direction::Received, count_in, type_in, from, comm);
    }
}

void post_replacement(Call& call, Count count, MPI_Datatype type, int to, int from, MPI_Comm comm) {
    post_exchange(call, count, type, to, count, type, from, comm);
}

void prepare_send(Call& call, Count count, MPI_Datatype type, int to, MPI_Comm comm,
                  Requests request) {
    if (call.make() && to != MPI_PROC_NULL) {
        remember(request[0], {.kind = Kind::PersistentSend,
                              .peers = nullptr,
                              .peer = world_rank(peers_of(comm), to),
                              .bytes = bytes_of(count, type)});
    }
}

void prepare_partitions(Call& call, int partitions, Count count, MPI_Datatype type, int to,
                        MPI_Comm comm, Requests request) {
    prepare_send(call, partitions * count, type, to, comm, request);
}

void prepare_receive(Call& call, int from, MPI_Comm comm, Requests request) {
    if (call.make() && from != MPI_PROC_NULL) {
        remember(request[0], {.kind = Kind::PersistentReceive, .peers = peers_of(comm)});
    }
}

void start(Call& call, Requests request) {
    start_all(call, 1, request);
}

void start_all(Call& call, int length, Requests requests) {
    if (!call.make()) {
        return;
    }
    for (int i = 0; i < length; ++i) {
        PendingRequests::instance().use([&call, request = requests[i]](auto& map) {
            if (const auto known = map.find(request); known != map.end()) {
                Pending& pending = known->second;
                pending.receiving = pending.kind == Kind::PersistentReceive;
                if (pending.kind == Kind::PersistentSend) {
                    call.passed(Direction::Sent, pending.peer, pending.bytes);
                }
            }
        });
    }
}

void free_request(Call& call, Requests request) {
    if (request) {
        PendingRequests::instance().take(request[0]);
    }
    timed(call);
}

void match(Call& call, int from, MPI_Comm comm, Message message) {
    const int found = 1;
    try_match(call, from, comm, &found, message);
}

void try_match(Call& call, int from, MPI_Comm comm, const int* found, Message message) {
    if (call.make() && *found != 0 && from != MPI_PROC_NULL) {
        MatchedMessages::instance().put(message[0], {peers_of(comm)});
    }
}

void receive_matched(Call& call, Message message, Statuses status) {
    const auto matched = take_matched(message);
    if (MPI_Status room{}; make_with(call, status, room) && matched) {
        call.received(matched.mapped().peers, status[0]);
    }
}

void post_receive_matched(Call& call, Message message, Requests request) {
    const auto matched = take_matched(message);
    if (call.make() && matched) {
        remember(request[0],
                 {.kind = Kind::Receive, .receiving = true, .peers = matched.mapped().peers});
    }
}

} // namespace stepprof::pmpi::rules
