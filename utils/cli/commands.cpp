#include "utils/cli/command.hpp"

#include <array>

namespace stepprof::cli {

std::span<const CommandRow> commands() {
    static constexpr std::array<CommandRow, 8> rows{{
        {"run", "Run a program and record it",
         "stepprof run -o base -- ./solver input.dat\n"
         "stepprof run --every 5s --counters PAPI_TOT_INS,PAPI_TOT_CYC -- ./solver\n"
         "stepprof run -o base --repeat 5 -- ./solver\n"
         "stepprof run --dump-after MPI_Allreduce --dump-stride 100 -- mpirun -np 4 ./solver\n"
         "mpirun -np 4 stepprof run -o base -- ./solver",
         make_run},
        {"report", "Show the call tree or the flat profile of a run",
         "stepprof report base\n"
         "stepprof report base --flat --phase solve --steps 10:20\n"
         "stepprof report base --by interval,thread --format csv",
         make_report},
        {"watch", "Follow a run, showing each interval or tick as it is published",
         "stepprof watch base\n"
         "stepprof watch base --exec 'python3 check.py'",
         make_watch},
        {"info", "Show the state, metadata, warnings and open regions of a run",
         "stepprof info base", make_info},
        {"diff", "Compare two runs, or two parts of one run, region by region",
         "stepprof diff base tuned --by phase\n"
         "stepprof diff base --before solve@1:10 --after solve@91:100",
         make_diff},
        {"speedup", "Show how the run and each region scale with the number of workers",
         "stepprof speedup threads-1 threads-2 threads-4", make_speedup},
        {"comm", "Show who sent what to whom, and from where MPI was called",
         "stepprof comm base\n"
         "stepprof comm base --phase solve --shade messages --by size",
         make_comm},
        {"counters", "List the PAPI counters that work on this machine", "stepprof counters",
         make_counters},
    }};
    return rows;
}

} // namespace stepprof::cli
