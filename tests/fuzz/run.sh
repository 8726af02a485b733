#!/usr/bin/env bash
# Builds the fuzzers with Clang, libFuzzer, ASan and UBSan, and runs each of them.
#
# Usage: tests/fuzz/run.sh [BUILD_DIR [SECONDS]]
# An input that fails is left in BUILD_DIR; give it to its fuzzer to see the failure again.
set -euo pipefail
cd "$(dirname "$0")/../.."

build=${1:-build-fuzz}
names=(arena message snapshot trace tau ppk caliper rules)

utils/packages/install.sh fuzz
CC=clang-22 CXX=clang++-22 cmake -S . -B "$build" -DSTEPPROF_BUILD_EXAMPLES=OFF -DSTEPPROF_WITH_MPI=OFF \
    -DSTEPPROF_SANITIZE=address,undefined,fuzzer-no-link -DCMAKE_BUILD_TYPE=None \
    "-DCMAKE_CXX_FLAGS=-O1 -g1 -D_GLIBCXX_ASSERTIONS"
cmake --build "$build" --parallel "$(nproc)" --target "${names[@]/#/fuzz-}"

for name in "${names[@]}"; do
    mkdir -p "$build/corpus-$name"
    "$build/tests/fuzz/fuzz-$name" "$build/corpus-$name" -artifact_prefix="$build/$name-" \
        -max_total_time="${2:-300}" -timeout=10 -max_len=1000 -verbosity=0 -print_funcs=0 \
        -print_final_stats=1
done
