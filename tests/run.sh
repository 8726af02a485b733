#!/usr/bin/env bash
# Installs what the tests need, builds them in build-tests/ and runs them.
#
# Usage: tests/run.sh [--long|--build-only] [CMAKE_OPTION...]
# --long adds the stress tests, the whole fault campaign, the fuzzers, a lint of each file by
# itself, every command of the docs, builds with Clang and without MPI and PAPI, the scorecards of
# the gate, of contracts and of diagnosis, and the benchmark.
set -euo pipefail
cd "$(dirname "$0")/.."

mode=
if [[ ${1:-} == --long || ${1:-} == --build-only ]]; then
    mode=$1
    shift
fi

utils/packages/install.sh test
papi=$(utils/packages/newer_papi.sh "$PWD/build-tests/papi")
cmake -S . -B build-tests -DSTEPPROF_BUILD_TESTS=ON -DCMAKE_EXPORT_COMPILE_COMMANDS=ON \
    ${papi:+"-DPAPI_ROOT=$papi"} "$@"
cmake --build build-tests --parallel "$(nproc)"
[[ $mode != --build-only ]] || exit 0
ctest --test-dir build-tests --parallel "$(nproc)" --output-on-failure --no-tests=error

if [[ $mode == --long ]]; then
    build-tests/tests/ordering-stress
    build-tests/tests/integration/product-tests '[long]'
    python=$(sed -n 's/^STEPPROF_PYTHON:.*=//p' build-tests/CMakeCache.txt)
    "$python" tests/integration/campaign/campaign.py build-tests
    BUILD=build-tests "$python" -B tests/usage/rehearse.py
    tests/long/builds.sh build-tests/others
    tests/fuzz/run.sh
    # A file that lacks an include can pass in a batch, and a few checks see only a main file.
    cmake -S . -B build-tests/apart -DSTEPPROF_BUILD_TESTS=ON -DSTEPPROF_JOIN_FILES=OFF \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON "$@"
    utils/packages/install.sh lint
    .ci/tidy build-tests/apart
    tests/long/scorecard.py build-tests
    tests/long/contracts.py build-tests
    tests/diagnosis/scorecard.py build-tests
    tests/bench/run.py build-tests
fi
