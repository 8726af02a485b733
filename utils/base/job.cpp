#include "utils/base/job.hpp"

#include "utils/base/parse.hpp"

#include <array>
#include <cstdlib>
#include <limits>

namespace stepprof {
namespace {

struct Launcher {
    const char* rank;
    const char* ranks;
};

/// Slurm comes last, since mpirun inside an allocation inherits variables that describe its daemon.
constexpr std::array<Launcher, 3> kLaunchers{{
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
    {"PMI_RANK", "PMI_SIZE"},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS"},
}};

std::int64_t number_in(const char* variable) {
    const char* text = std::getenv(variable); // NOLINT(concurrency-mt-unsafe): we never set any
    return text != nullptr ? to_integer(text).value_or(-1) : -1;
}

} // namespace

JobPlace job_place() {
    for (const Launcher& launcher : kLaunchers) {
        const std::int64_t rank = number_in(launcher.rank);
        const std::int64_t ranks = number_in(launcher.ranks);
        if (0 <= rank && rank < ranks && ranks <= std::numeric_limits<Rank>::max()) {
            return {static_cast<Rank>(rank), static_cast<Rank>(ranks)};
        }
    }
    return {};
}

} // namespace stepprof
