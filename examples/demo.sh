#!/usr/bin/env bash
# Installs what is missing, builds stepprof in build/, and shows it at work on the heat solver.
# The runs stay in build/demo/.
set -euo pipefail
cd "$(dirname "$0")/.."

utils/packages/install.sh demo
echo "Building; this takes a few minutes." >&2
cmake -S . -B build -DSTEPPROF_BUILD_EXAMPLES=ON --log-level=WARNING >/dev/null
cmake --build build --parallel "$(nproc)" >/dev/null

PATH=$PWD/build/bin:$PWD/build/examples:$PATH
rm -rf build/demo
mkdir build/demo
cd build/demo

show() {
    printf '\n$ %s\n' "$*"
    "$@"
}

cores=$(env -u OMP_NUM_THREADS nproc)
most=$((cores < 2 ? 2 : (cores > 8 ? 8 : cores)))
export OMP_NUM_THREADS=$most

printf '\n$ %s\n' "stepprof run -o plain -- heat --steps 12 &"
stepprof run -o plain -- heat --steps 12 >plain.log 2>&1 &
solver=$!
show stepprof watch plain --start-timeout 30s
wait "$solver"
cat plain.log
show stepprof report plain

show stepprof run -o tuned -- heat --steps 12 --variant tuned
show stepprof diff plain tuned --by phase --top 4

runs=()
for ((threads = 1; threads <= most; threads *= 2)); do
    runs+=("threads-$threads")
    show env OMP_NUM_THREADS=$threads stepprof run -o "threads-$threads" -- heat --steps 12
done
show stepprof speedup "${runs[@]}"

if ! command -v heat-mpi >/dev/null; then
    printf '\nNo MPI was found, so the rest of the demo is left out.\n' >&2
    exit 0
fi
export OMP_NUM_THREADS=1 OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 \
    OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
for ranks in 1 "$most"; do
    show stepprof run -o "ranks-$ranks" -- mpiexec -n "$ranks" heat-mpi --steps 12
done
show stepprof report "ranks-$most" --phase solve --top 10
show stepprof efficiency "ranks-$most" --phase solve
show stepprof comm "ranks-$most" --top 5
show stepprof speedup ranks-1 "ranks-$most" --phase solve --top 8
