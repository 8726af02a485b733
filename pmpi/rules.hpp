#pragma once

// The rules that calls.txt names. Each makes the call, and counts what it has moved.

#include "pmpi/call.hpp"

namespace stepprof::pmpi::rules {

inline void timed(Call& call) {
    call.begin();
    call.invoke();
}

// start_up.cpp

void start_up(Call& call);

// point_to_point.cpp. A send counts when it is started, and a receive when it completes.

void send(Call& call, Count count, MPI_Datatype type, int to, MPI_Comm comm);
void receive(Call& call, MPI_Comm comm, Statuses status);
void post_receive(Call& call, int from, MPI_Comm comm, Requests request);
void exchange(Call& call, Count count, MPI_Datatype type, int to, MPI_Comm comm, Statuses status);
void post_exchange(Call& call, Count count, MPI_Datatype type, int to, Count count_in,
                   MPI_Datatype type_in, int from, MPI_Comm comm);
void post_replacement(Call& call, Count count, MPI_Datatype type, int to, int from, MPI_Comm comm);

void prepare_send(Call& call, Count count, MPI_Datatype type, int to, MPI_Comm comm,
                  Requests request);
void prepare_partitions(Call& call, int partitions, Count count, MPI_Datatype type, int to,
                        MPI_Comm comm, Requests request);
void prepare_receive(Call& call, int from, MPI_Comm comm, Requests request);
void start(Call& call, Requests request);
void start_all(Call& call, int length, Requests requests);
void free_request(Call& call, Requests request);

void match(Call& call, int from, MPI_Comm comm, Message message);
void try_match(Call& call, int from, MPI_Comm comm, const int* found, Message message);
void receive_matched(Call& call, Message message, Statuses status);
void post_receive_matched(Call& call, Message message, Requests request);

// completion.cpp

void wait(Call& call, Requests request, Statuses status);
void test(Call& call, Requests request, const int* done, Statuses status);
void wait_all(Call& call, int length, Requests requests, Statuses statuses);
void test_all(Call& call, int length, Requests requests, const int* done, Statuses statuses);
void complete_any(Call& call, int length, Requests requests, Indices index, Statuses status);
void complete_some(Call& call, int length, Requests requests, const int* done, Indices indices,
                   Statuses statuses);

// sizes.cpp. These give a call the size of one buffer, which is never the one that MPI_IN_PLACE or
// being off the root lets the application leave undefined.

void buffer(Call& call, Count count, MPI_Datatype type);
/// Where `rank`, a root or a target, may be MPI_PROC_NULL.
void buffer_for(Call& call, Count count, MPI_Datatype type, int rank);
void own_block(Call& call, Counts counts, MPI_Datatype type, MPI_Comm comm);
void gather(Call& call, Count count, MPI_Datatype type, Count root_count, MPI_Datatype root_type,
            int root, MPI_Comm comm);
void gather_varied(Call& call, Count count, MPI_Datatype type, Counts root_counts,
                   MPI_Datatype root_type, int root, MPI_Comm comm);
void scatter(Call& call, Count root_count, MPI_Datatype root_type, Count count, MPI_Datatype type,
             int root, MPI_Comm comm);
void scatter_varied(Call& call, Counts root_counts, MPI_Datatype root_type, Count count,
                    MPI_Datatype type, int root, MPI_Comm comm);
void blocks(Call& call, Count count, MPI_Datatype type, Partners partners);
void varied_blocks(Call& call, Counts counts, MPI_Datatype type, Partners partners);
void typed_blocks(Call& call, Counts counts, Types types, Partners partners);

} // namespace stepprof::pmpi::rules
