#include "analysis/trace/routine.hpp"

#include <map>

namespace stepprof::trace {

bool Routine::needs_others(Rank rank, const model::Transfer& part) const {
    const bool is_root = part.peer == rank;
    return pattern == Pattern::Barrier || pattern == Pattern::AllToAll ||
           (pattern == Pattern::FromRoot && !is_root) || (pattern == Pattern::ToRoot && is_root);
}

bool Routine::is_held(Rank rank, const model::Transfer& part) const {
    // An MPI may return at once from a call that moves nothing.
    return needs_others(rank, part) && !varied && (pattern == Pattern::Barrier || part.bytes > 0);
}

std::string_view mpi_name_of(const model::Path& path) {
    std::string_view name = is_mpi(path.category) ? path.name : std::string_view{};
    name.remove_suffix(name.ends_with("_c") ? 2 : 0);
    return name;
}

Routine routine_of(const model::Path& path) {
    constexpr bool varied = true;
    static const std::map<std::string_view, Routine> routines{
        {"MPI_Send", {Pattern::BlockingSend}},
        {"MPI_Ssend", {Pattern::BlockingSend}},
        {"MPI_Sendrecv", {Pattern::BlockingSend}},
        {"MPI_Sendrecv_replace", {Pattern::BlockingSend}},
        {"MPI_Irecv", {Pattern::Post}},
        {"MPI_Imrecv", {Pattern::Post}},
        {"MPI_Mprobe", {Pattern::Post}},
        {"MPI_Isendrecv", {Pattern::Post}},
        {"MPI_Isendrecv_replace", {Pattern::Post}},
        {"MPI_Start", {Pattern::Post}},
        {"MPI_Startall", {Pattern::Post}},
        {"MPI_Barrier", {Pattern::Barrier}},
        {"MPI_Allreduce", {Pattern::AllToAll}},
        {"MPI_Allgather", {Pattern::AllToAll}},
        {"MPI_Alltoall", {Pattern::AllToAll}},
        {"MPI_Reduce_scatter", {Pattern::AllToAll}},
        {"MPI_Reduce_scatter_block", {Pattern::AllToAll}},
        {"MPI_Allgatherv", {Pattern::AllToAll, varied}},
        {"MPI_Alltoallv", {Pattern::AllToAll, varied}},
        {"MPI_Alltoallw", {Pattern::AllToAll, varied}},
        {"MPI_Bcast", {Pattern::FromRoot}},
        {"MPI_Scatter", {Pattern::FromRoot}},
        {"MPI_Scatterv", {Pattern::FromRoot, varied}},
        {"MPI_Reduce", {Pattern::ToRoot}},
        {"MPI_Gather", {Pattern::ToRoot}},
        {"MPI_Gatherv", {Pattern::ToRoot, varied}},
    };
    const auto found = routines.find(mpi_name_of(path));
    return found == routines.end() ? Routine{} : found->second;
}

} // namespace stepprof::trace
