#include "utils/cli/command.hpp"

#include <array>

namespace stepprof::cli {
namespace {

std::span<const CommandRow> contract_actions() {
    static constexpr auto rows = std::to_array<CommandRow>({
        {"learn", "Write a performance contract from earlier runs",
         "stepprof contract learn base -o solver.toml\n"
         "stepprof contract learn mon tue wed --work cells --machine here.toml -o solver.toml",
         make_contract_learn},
        {"check", "Grade each interval of a run, after it or while it goes, and name the cause",
         "stepprof contract check solver.toml today\n"
         "stepprof contract check solver.toml live --streak 5 --exec 'python3 alert.py'",
         make_contract_check},
        {"probe", "Measure this machine, and write its description",
         "stepprof contract probe -o here.toml", make_contract_probe},
        {"project", "Write a contract for another machine",
         "stepprof contract project solver.toml --machine there.toml -o solver-there.toml",
         make_contract_project},
    });
    return rows;
}

} // namespace

std::span<const CommandRow> commands() {
    static constexpr auto rows = std::to_array<CommandRow>({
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
         "stepprof report base --by interval,thread --format csv\n"
         "stepprof report base --callers --compensate\n"
         "stepprof report xgc.ppk --metric ipc=PAPI_TOT_INS/PAPI_TOT_CYC",
         make_report},
        {"watch", "Follow a run, showing each interval or tick as it is published",
         "stepprof watch base\n"
         "stepprof watch base --exec 'python3 check.py'",
         make_watch},
        {"info", "Show the state, metadata, warnings and open regions of a run",
         "stepprof info base", make_info},
        {"diagnose", "Say what is wrong with a run and where, or launch experiments to find out",
         "stepprof diagnose base\n"
         "stepprof diagnose ranks-1 ranks-2 ranks-4 --explain\n"
         "stepprof diagnose base --fixed tuned\n"
         "stepprof diagnose --sweep 1,2 --max-runs 8 -- mpirun -np {p} ./solver\n"
         "stepprof diagnose --policy paradyn live",
         make_diagnose},
        {"diff", "Compare two runs, sets of repeats or parts of a run, and fail on a slowdown",
         "stepprof diff base tuned --by phase\n"
         "stepprof diff base --before solve@1:10 --after solve@91:100\n"
         "stepprof diff base tuned --fail-above 5% --format markdown\n"
         "stepprof diff --launch --repeat 10 --fail-above 5% './old input' './new input'",
         make_diff},
        {"speedup", "Show how the run and each region scale with the number of workers",
         "stepprof speedup threads-1 threads-2 threads-4 --by phase\n"
         "stepprof speedup lulesh/*.json --weak --predict 4096 --plot scaling.svg\n"
         "stepprof speedup --sweep 1,2,4,8 --repeat 3 -- mpirun -np {p} ./solver",
         make_speedup},
        {"efficiency", "Show how much is lost to imbalance and to communication",
         "stepprof efficiency base\n"
         "stepprof efficiency ranks-64 --region solve --reference ranks-1",
         make_efficiency},
        {"changes", "Find the steps at which regions changed, and their trends and spikes",
         "stepprof changes base\n"
         "stepprof changes base --phase solve --plot steps.svg",
         make_changes},
        {"clusters", "Show which ranks and which steps behave alike",
         "stepprof clusters base\n"
         "stepprof clusters base --by step --window-length 10 --increment 5 --work cells",
         make_clusters},
        {"contract", "Learn what a run should cost, and check other runs against that",
         "stepprof contract learn base -o solver.toml\n"
         "stepprof contract check solver.toml today",
         nullptr, contract_actions},
        {"comm", "Show who sent what to whom, and from where MPI was called",
         "stepprof comm base\n"
         "stepprof comm base --phase solve --shade messages --by size",
         make_comm},
        {"waits", "Show from a trace which MPI calls waited, and for which",
         "stepprof waits traced\n"
         "stepprof waits traced --ranks 0 --steps 10:20 --compensate",
         make_waits},
        {"rules", "Evaluate a fuzzy rule base, and show which rules fire",
         "stepprof rules furnace.rules --set room=18.5 --set trend=0.2\n"
         "stepprof rules load.rules --set load=0.9 --defuzzifier height --format json",
         make_rules},
        {"ctl", "Question or steer a run while it goes on",
         "stepprof ctl base stacks\n"
         "stepprof ctl base disable 'tiny_*'\n"
         "stepprof ctl base enable --trace --ranks 0-3\n"
         "stepprof ctl base set split=0.7",
         make_ctl},
        {"policy", "Set a live run's actuators from its sensors, by fuzzy rules",
         "stepprof policy balance.toml base\n"
         "stepprof policy balance.toml base --dry-run --format json",
         make_policy},
        {"view", "Show runs in a browser, from one file or while they are recorded",
         "stepprof view base -o base.html\n"
         "stepprof view ranks-1 ranks-2 ranks-4 --phase solve -o scaling.html\n"
         "stepprof view base --serve",
         make_view},
        {"select", "Propose a selection file that leaves out the tiny, hot functions",
         "stepprof select first -o hot.toml\n"
         "stepprof select first second --max-mean 5us",
         make_select},
        {"export",
         "Write a run for ParaProf or a flame graph, or its trace for Perfetto or as OTF2",
         "stepprof export base --to tau -o base-tau\n"
         "stepprof export base --to folded -o - | flamegraph.pl > base.svg\n"
         "stepprof export traced --to perfetto --window 2s:3s -o trace.json\n"
         "stepprof export traced --to otf2 -o traced-otf2",
         make_export},
        {"pack", "Put a whole run in one HDF5 file, which every command reads",
         "stepprof pack base -o base.h5\n"
         "stepprof pack base -o base.h5 --remove\n"
         "mpirun -np 16 stepprof pack large -o large.h5",
         make_pack},
        {"cc", "Compile C, C++ or Fortran with every function instrumented",
         "stepprof cc -- gfortran -O2 solver.f90 -o solver\n"
         "stepprof cc --select hot.toml -- mpicxx -O2 -c grid.cpp",
         make_cc},
        {"counters", "List the PAPI counters that work on this machine", "stepprof counters",
         make_counters},
        {"help", "Show a command's help, or check its arguments without running it",
         "stepprof help contract check\n"
         "stepprof help --check run --every 5s -- ./solver",
         make_help},
    });
    return rows;
}

const CommandRow& program() {
    static constexpr CommandRow row{"stepprof", "A profiler for parallel simulations",
                                    "stepprof run -o base -- ./solver input.dat\n"
                                    "stepprof report base\n"
                                    "stepprof view base -o base.html",
                                    nullptr, commands};
    return row;
}

} // namespace stepprof::cli
