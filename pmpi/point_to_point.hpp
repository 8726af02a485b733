#pragma once

// The rules for sends and receives. A send counts when it is started, and a receive when it
// completes. They are inline, so that the C wrappers can be flattened.

#include "pmpi/pending.hpp"

namespace stepprof::pmpi::rules {

using Kind = Pending::Kind;

/// The receive that each matched message is to become.
inline constinit HandleTable<MPI_Message, Pending> matched_messages;

/// A receive, which holds its communicator's peers only if it has to.
inline Pending receive_from(int from, int tag, MPI_Comm comm, Kind kind = Kind::Receive) {
    const Peers* peers = peers_of(comm);
    const bool any = from == MPI_ANY_SOURCE;
    Pending receive{.kind = kind,
                    .receiving = kind == Kind::Receive,
                    .peer = any ? std::nullopt : std::optional{world_rank(peers, from)},
                    .peers = any ? Peers::hold(peers) : nullptr};
    if (is_tracing()) [[unlikely]] {
        receive.envelope = envelope_for(comm, tag);
        if (receive.receiving) {
            post(receive.envelope, receive.peer);
        }
    }
    return receive;
}

inline void count_posted(Call& call, Direction direction, Count count, MPI_Datatype type, int peer,
                         int tag, MPI_Comm comm) {
    if (peer < 0) {
        return;
    }
    const Rank rank = world_rank(peers_of(comm), peer);
    const std::int64_t bytes = bytes_of(count, type);
    call.passed(direction, rank, bytes);
    if (is_tracing()) [[unlikely]] {
        direction == Direction::Sent ? trace_send(envelope_for(comm, tag), rank, bytes)
                                     : trace_receive(envelope_for(comm, tag), rank, tag, bytes);
    }
}

/// Makes the call, and returns whether `status` then tells what it has received.
inline bool make_with(Call& call, Statuses status, MPI_Status& room) {
    if (status.are_ignored()) {
        status.redirect_to(&room);
    }
    return call.make() && !status.are_ignored();
}

/// It is not `receiving` if the message is not known.
inline Pending take_matched(const Message& message) {
    return message ? matched_messages.take(message[0]) : Pending{};
}

inline void send(Call& call, Count count, MPI_Datatype type, int to, int tag, MPI_Comm comm) {
    if (call.make()) {
        count_posted(call, Direction::Sent, count, type, to, tag, comm);
    }
}

inline void receive(Call& call, MPI_Comm comm, Statuses status) {
    if (MPI_Status room{}; make_with(call, status, room)) {
        count_received(call,
                       {.peer = std::nullopt,
                        .peers = peers_of(comm),
                        .envelope = is_tracing() ? envelope_for(comm, MPI_ANY_TAG) : Envelope{}},
                       status[0]);
    }
}

inline void post_receive(Call& call, int from, int tag, MPI_Comm comm, const Requests& request) {
    if (call.make() && from != MPI_PROC_NULL) {
        remember(request[0], receive_from(from, tag, comm));
    }
}

inline void exchange(Call& call, Count count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                     Statuses status) {
    receive(call, comm, status);
    if (call.has_succeeded()) {
        count_posted(call, Direction::Sent, count, type, to, tag, comm);
    }
}

/// MPICH leaves the status of such a request empty, so its receive counts as it is posted.
inline void post_exchange(Call& call, Count count, MPI_Datatype type, int to, int tag,
                          Count count_in, MPI_Datatype type_in, int from, int tag_in,
                          MPI_Comm comm) {
    if (call.make()) {
        count_posted(call, Direction::Sent, count, type, to, tag, comm);
        count_posted(call, Direction::Received, count_in, type_in, from, tag_in, comm);
    }
}

inline void post_replacement(Call& call, Count count, MPI_Datatype type, int to, int tag, int from,
                             int tag_in, MPI_Comm comm) {
    post_exchange(call, count, type, to, tag, count, type, from, tag_in, comm);
}

inline void prepare_send(Call& call, Count count, MPI_Datatype type, int to, int tag, MPI_Comm comm,
                         const Requests& request) {
    if (call.make() && to != MPI_PROC_NULL) {
        remember(request[0], {.kind = Kind::PersistentSend,
                              .peer = world_rank(peers_of(comm), to),
                              .bytes = bytes_of(count, type),
                              .envelope = is_tracing() ? envelope_for(comm, tag) : Envelope{}});
    }
}

inline void prepare_partitions(Call& call, int partitions, Count count, MPI_Datatype type, int to,
                               int tag, MPI_Comm comm, const Requests& request) {
    prepare_send(call, partitions * count, type, to, tag, comm, request);
}

inline void prepare_receive(Call& call, int from, int tag, MPI_Comm comm, const Requests& request) {
    if (call.make() && from != MPI_PROC_NULL) {
        remember(request[0], receive_from(from, tag, comm, Kind::PersistentReceive));
    }
}

/// After the rule that has made the call.
inline void prepare_collective(Call& call, const Requests& request) {
    if (const std::int64_t bytes = call.take_size(); bytes != kNoSize) {
        remember(request[0],
                 {.kind = Kind::PersistentCollective, .peer = std::nullopt, .bytes = bytes});
    }
}

inline void trace_start(Pending& pending) {
    if (pending.kind == Kind::PersistentSend) {
        trace_send(pending.envelope, pending.peer.value_or(kOutsideWorld), pending.bytes);
    } else if (pending.kind == Kind::PersistentReceive) {
        post(pending.envelope, pending.peer);
    }
}

inline void start_all(Call& call, int length, const Requests& requests) {
    if (!call.make()) {
        return;
    }
    for (int i = 0; i < length; ++i) {
        MPI_Request request = requests[i];
        const auto table = pending_requests.access();
        if (Pending* pending = table.find(request)) {
            pending->receiving = pending->kind == Kind::PersistentReceive;
            if (pending->kind == Kind::PersistentSend) {
                call.passed(Direction::Sent, pending->peer.value_or(kOutsideWorld), pending->bytes);
            } else if (pending->kind == Kind::PersistentCollective) {
                call.moved(pending->bytes);
            }
            if (is_tracing()) [[unlikely]] {
                trace_start(*pending);
            }
        }
    }
}

inline void start(Call& call, const Requests& request) {
    start_all(call, 1, request);
}

inline void free_request(Call& call, const Requests& request) {
    if (request) {
        Peers::release(pending_requests.take(request[0]).peers);
    }
    call.time();
}

inline void try_match(Call& call, int from, int tag, MPI_Comm comm, const int* found,
                      const Message& message) {
    if (call.make() && *found != 0 && from != MPI_PROC_NULL) {
        const Pending receive = receive_from(from, tag, comm);
        MPI_Message handle = message[0];
        if (const auto table = matched_messages.access(); Pending* entry = table.add(handle)) {
            *entry = receive;
        }
    }
}

inline void match(Call& call, int from, int tag, MPI_Comm comm, const Message& message) {
    const int found = 1;
    try_match(call, from, tag, comm, &found, message);
}

inline void receive_matched(Call& call, const Message& message, Statuses status) {
    const Pending matched = take_matched(message);
    if (MPI_Status room{}; make_with(call, status, room) && matched.receiving) {
        count_received(call, matched, status[0]);
    }
    Peers::release(matched.peers);
}

inline void post_receive_matched(Call& call, const Message& message, const Requests& request) {
    const Pending matched = take_matched(message);
    if (call.make() && matched.receiving) {
        remember(request[0], matched);
    }
}

} // namespace stepprof::pmpi::rules
