#include "tests/fuzz/fuzzers.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    stepprof::fuzz::FUZZER(stepprof::fuzz::Input{{data, size}});
    return 0;
}
