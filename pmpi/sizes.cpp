#include "pmpi/rules.hpp"

namespace stepprof::pmpi::rules {
namespace {

int rank_in(MPI_Comm comm) {
    int rank = 0;
    PMPI_Comm_rank(comm, &rank);
    return rank;
}

bool is_inter(MPI_Comm comm) {
    int inter = 0;
    PMPI_Comm_test_inter(comm, &inter);
    return inter != 0;
}

bool is_root(int root, MPI_Comm comm) {
    return root == MPI_ROOT || (!is_inter(comm) && root == rank_in(comm));
}

int incoming_neighbours(MPI_Comm comm) {
    int topology = MPI_UNDEFINED;
    int count = 0;
    PMPI_Topo_test(comm, &topology);
    if (topology == MPI_CART) {
        PMPI_Cartdim_get(comm, &count);
        count *= 2;
    } else if (topology == MPI_GRAPH) {
        PMPI_Graph_neighbors_count(comm, rank_in(comm), &count);
    } else if (topology == MPI_DIST_GRAPH) {
        int outgoing = 0;
        int weighted = 0;
        PMPI_Dist_graph_neighbors_count(comm, &count, &outgoing, &weighted);
    }
    return count;
}

int number_of(Partners partners) {
    if (partners.only_neighbours) {
        return incoming_neighbours(partners.comm);
    }
    int size = 0;
    (is_inter(partners.comm) ? PMPI_Comm_remote_size : PMPI_Comm_size)(partners.comm, &size);
    return size;
}

Count sum_of(Counts counts, Partners partners) {
    Count sum = 0;
    for (int i = number_of(partners); i-- > 0;) {
        sum += counts[i];
    }
    return sum;
}

} // namespace

void buffer(Call& call, Count count, MPI_Datatype type) {
    if (call.make()) {
        call.moved(bytes_of(count, type));
    }
}

void buffer_for(Call& call, Count count, MPI_Datatype type, int rank) {
    if (call.make() && rank != MPI_PROC_NULL) {
        call.moved(bytes_of(count, type));
    }
}

void own_block(Call& call, Counts counts, MPI_Datatype type, MPI_Comm comm) {
    if (call.make()) {
        call.moved(bytes_of(counts[rank_in(comm)], type));
    }
}

void gather(Call& call, Count count, MPI_Datatype type, Count root_count, MPI_Datatype root_type,
            int root, MPI_Comm comm) {
    if (call.make() && root != MPI_PROC_NULL) {
        call.moved(is_root(root, comm) ? bytes_of(root_count * number_of({comm, false}), root_type)
                                       : bytes_of(count, type));
    }
}

void gather_varied(Call& call, Count count, MPI_Datatype type, Counts root_counts,
                   MPI_Datatype root_type, int root, MPI_Comm comm) {
    if (call.make() && root != MPI_PROC_NULL) {
        call.moved(is_root(root, comm) ? bytes_of(sum_of(root_counts, {comm, false}), root_type)
                                       : bytes_of(count, type));
    }
}

void scatter(Call& call, Count root_count, MPI_Datatype root_type, Count count, MPI_Datatype type,
             int root, MPI_Comm comm) {
    gather(call, count, type, root_count, root_type, root, comm);
}

void scatter_varied(Call& call, Counts root_counts, MPI_Datatype root_type, Count count,
                    MPI_Datatype type, int root, MPI_Comm comm) {
    gather_varied(call, count, type, root_counts, root_type, root, comm);
}

void blocks(Call& call, Count count, MPI_Datatype type, Partners partners) {
    if (call.make()) {
        call.moved(bytes_of(count * number_of(partners), type));
    }
}

void varied_blocks(Call& call, Counts counts, MPI_Datatype type, Partners partners) {
    if (call.make()) {
        call.moved(bytes_of(sum_of(counts, partners), type));
    }
}

void typed_blocks(Call& call, Counts counts, Types types, Partners partners) {
    if (call.make()) {
        call.moved(0);
        for (int i = number_of(partners); i-- > 0;) {
            call.moved(counts[i] > 0 ? bytes_of(counts[i], types[i]) : 0);
        }
    }
}

} // namespace stepprof::pmpi::rules
