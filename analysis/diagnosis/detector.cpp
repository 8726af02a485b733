#include "analysis/diagnosis/detector.hpp"

#include <algorithm>

namespace stepprof::diagnosis {

Account charges_in(const Account& account, const Component& component, const Totals& totals) {
    const std::optional<PathId> top = totals.find(component.path);
    std::vector<PathId> others;
    for (const Names& part : component.without) {
        if (const auto path = totals.find(part)) {
            others.push_back(*path);
        }
    }
    Account inside;
    std::copy_if(account.charges.begin(), account.charges.end(), std::back_inserter(inside.charges),
                 [&](const Charge& charge) {
                     return top && totals.is_within(charge.path, *top) &&
                            std::none_of(others.begin(), others.end(), [&](PathId other) {
                                return totals.is_within(charge.path, other);
                            });
                 });
    return inside;
}

std::optional<Experiment::Kind> trace_if_ranks_wait(const Case& known) {
    const bool helps =
        known.has_waiting() && known.totals().ranks > 1 && known.totals().has(Role::Mpi);
    return helps ? std::optional{Experiment::Kind::Trace} : std::nullopt;
}

std::optional<Gap> gap_without_ranks(const Case& known) {
    if (known.totals().reduced.has_ranks()) {
        return std::nullopt;
    }
    return Gap{{},
               "The run is reduced, so the ranks of a node all seem alike.",
               "Record with --reduce classes, or without --reduce."};
}

std::optional<Gap> gap_without_mpi(const Case& known, const Environment& /*environment*/) {
    if (known.totals().ranks < 2 || known.totals().has(Role::Mpi)) {
        return std::nullopt;
    }
    return Gap{
        {}, "The run has no MPI calls.", "Record it with stepprof run, or link stepprof::mpi."};
}

std::optional<Gap> gap_without_sizes(const Case& known, const Environment& environment) {
    if (known.totals().ranks > 1 && known.totals().has(Role::Mpi) &&
        known.totals().exchanges.empty()) {
        return Gap{{},
                   "The profile does not give the sizes of messages by call.",
                   "Record the program with stepprof run."};
    }
    return gap_without_mpi(known, environment);
}

std::optional<Gap> gap_without_io(const Case& known, const Environment& environment) {
    const std::vector<model::Path>& paths = known.totals().paths.all();
    if (environment.records_runtimes() ||
        std::any_of(paths.begin(), paths.end(), [](const model::Path& path) {
            return path.category == Category::Io && !path.name.starts_with("MPI_");
        })) {
        return std::nullopt;
    }
    return Gap{
        {}, "The run has no calls of POSIX I/O.", "If the program makes any, record with --io."};
}

} // namespace stepprof::diagnosis
