#pragma once

// The rules that calls.txt names. Each makes the call, and counts what it has moved.

#include "pmpi/call.hpp"
#include "pmpi/completion.hpp"
#include "pmpi/point_to_point.hpp"

namespace stepprof::pmpi::rules {

inline void timed(Call& call) {
    call.time();
}

// start_up.cpp

void start_up(Call& call);
void spawn(Call& call);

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
