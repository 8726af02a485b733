// The functions of stepprof_mpi.h.

#include "libprof/bindings/bridge.hpp"
#include "pmpi/summary_file.hpp"
#include "pmpi/world.hpp"

#include <stepprof/stepprof_mpi.h>

#include <cerrno>

struct stepprof_summary : stepprof::pmpi::Summary {}; // NOLINT(*-identifier-naming): C's

namespace {

using namespace stepprof;
using pmpi::JobProfile;

/// Runs `work`, and returns its code or else `failure`. errno survives.
int shielded(int failure, const auto& work) noexcept {
    const int saved_errno = errno;
    int result = failure;
    try {
        result = work();
    } catch (const std::exception& error) {
        bridge::warn(error.what());
    }
    errno = saved_errno;
    return result;
}

/// Null if it is no intracommunicator of a running MPI.
MPI_Comm usable_communicator(int handle) {
    MPI_Comm comm = pmpi::is_running() ? PMPI_Comm_f2c(handle) : MPI_COMM_NULL;
    int inter = 0;
    return comm != MPI_COMM_NULL && PMPI_Comm_test_inter(comm, &inter) == MPI_SUCCESS && inter == 0
               ? comm
               : MPI_COMM_NULL;
}

/// Where the rank's own profile has a path of the job's.
std::optional<JobProfile::Position> own_position(const pmpi::Summary& summary,
                                                 JobProfile::Position position) {
    if (position == JobProfile::kNoParent) {
        return position;
    }
    const JobProfile::Path& path = summary.job.at(position);
    const auto parent = own_position(summary, path.parent);
    return parent ? summary.own.child(*parent, path.name) : std::nullopt;
}

int read_spread(const stepprof_summary* summary, stepprof_spread* spread, const auto& locate) {
    stepprof_spread found{};
    found.name = "";
    found.parent = JobProfile::kNoParent;
    const int result = shielded(STEPPROF_ERROR_UNAVAILABLE, [&] {
        const std::optional<JobProfile::Position> position =
            summary != nullptr ? locate(summary->job) : std::nullopt;
        if (!position) {
            return STEPPROF_ERROR_NOT_FOUND;
        }
        const auto& [parent, name, calls, time] = summary->job.at(*position);
        const auto own = own_position(*summary, *position);
        found = {.name = name.c_str(),
                 .parent = parent,
                 .ranks = time.entered,
                 .fastest_rank = time.fastest,
                 .slowest_rank = time.slowest,
                 .calls = calls,
                 .min_ns = time.min,
                 .mean_ns = time.sum / summary->job.ranks(),
                 .max_ns = time.max,
                 .own_ns = own ? summary->own.at(*own).time.max : 0,
                 .reserved = {}};
        return STEPPROF_OK;
    });
    if (spread != nullptr) {
        *spread = found;
    }
    return result;
}

} // namespace

int stepprof_reduce_fortran(int comm, stepprof_summary** summary) noexcept {
    // Ranks wait for each other here as in any collective, and the run shows it as one.
    static constinit bridge::Routine routine{"stepprof_reduce", Category::MpiCollective};
    const void* caller = __builtin_return_address(0);
    stepprof_summary* made = nullptr;
    const int result = shielded(STEPPROF_ERROR_UNAVAILABLE, [&] {
        MPI_Comm communicator = usable_communicator(comm);
        if (communicator == MPI_COMM_NULL) {
            return STEPPROF_ERROR_MPI;
        }
        const bool recorded = bridge::begin_call(routine);
        std::optional<pmpi::Summary> reduced = pmpi::reduce(communicator, bridge::live_profile());
        if (recorded) {
            bridge::end_call(routine, caller, kNoSize);
        }
        if (reduced && summary != nullptr) {
            // NOLINTNEXTLINE(bugprone-unhandled-exception-at-new): shielded() handles it
            made = new stepprof_summary{std::move(*reduced)};
        }
        return reduced ? STEPPROF_OK : STEPPROF_ERROR_UNAVAILABLE;
    });
    if (summary != nullptr) {
        *summary = made;
    }
    return result;
}

int stepprof_summary_ranks(const stepprof_summary* summary) noexcept {
    return summary != nullptr ? summary->job.ranks() : 0;
}

int stepprof_summary_find(const stepprof_summary* summary, const char* path,
                          stepprof_spread* spread) noexcept {
    return read_spread(summary, spread, [path](const JobProfile& job) {
        return path != nullptr ? job.find(path) : std::nullopt;
    });
}

int stepprof_summary_at(const stepprof_summary* summary, int position,
                        stepprof_spread* spread) noexcept {
    return read_spread(summary, spread, [position](const JobProfile& job) {
        return 0 <= position && position < std::ssize(job.paths()) ? std::optional{position}
                                                                   : std::nullopt;
    });
}

int stepprof_summary_publish(const stepprof_summary* summary, const char* phase,
                             std::int64_t step) noexcept {
    if (summary == nullptr || summary->rank != summary->job.first_rank()) {
        return STEPPROF_OK;
    }
    return shielded(STEPPROF_ERROR_WRITE, [&] {
        const char* run = bridge::whereabouts().run_directory;
        if (*run == '\0') {
            return STEPPROF_ERROR_UNAVAILABLE;
        }
        write_summary(run, *summary, phase, step);
        return STEPPROF_OK;
    });
}

void stepprof_summary_free(stepprof_summary* summary) noexcept {
    delete summary;
}
