#!/usr/bin/env bash
# The builds that CI leaves out: with Clang, and with GCC on a machine that has neither MPI nor PAPI.
# Each has warnings as errors, and its tarball then has to record a program and report on it.
#
# Usage: builds.sh DIR [OPTION_OF_THE_BUILD_TOOL...]
set -euo pipefail

source=$(realpath "$(dirname "$0")/../..")
top=$(realpath -m "$1")
shift
tool_options=(-j "$(nproc)" "$@")

# Usage: try NAME C_COMPILER CMAKE_OPTION...
try() {
    local build=$top/$1 compiler=$2 job
    shift 2
    # The build type None does not optimise, which saves most of the time.
    cmake -S "$source" -B "$build" -DCMAKE_BUILD_TYPE=None -DSTEPPROF_WARNINGS_AS_ERRORS=ON \
        -DCMAKE_C_COMPILER="$compiler" "$@"
    cmake --build "$build" -- "${tool_options[@]}"

    job=$(mktemp -d)
    (
        trap 'rm -rf "$job"' EXIT
        cd "$job"
        cpack --config "$build/CPackConfig.cmake" -G TGZ -B "$job"
        tar -xzf stepprof-*.tar.gz --strip-components 1
        read -ra flags < <(pkg-config --cflags --libs lib*/pkgconfig/stepprof.pc)
        "$compiler" -o app "$source/examples/minimal.c" "${flags[@]}"
        bin/stepprof run -o run -- ./app
        bin/stepprof report run | grep advance
    )
}

try clang clang-14 -DCMAKE_CXX_COMPILER=clang++-14 -DSTEPPROF_WITH_MPI=ON -DSTEPPROF_WITH_PAPI=ON

try bare gcc -DCMAKE_CXX_COMPILER=g++ -DCMAKE_DISABLE_FIND_PACKAGE_{EveryMPI,PAPI}=ON
"$top/bare/bin/stepprof" counters 2>&1 | grep "built without PAPI"
if compgen -G "$top/bare/lib*/libstepprof-*mpi*"; then
    echo "The build without MPI has wrappers" >&2
    exit 1
fi
