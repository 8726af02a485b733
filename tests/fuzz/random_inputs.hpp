#pragma once

// The short form of fuzzing, for any compiler: seeded random inputs with no guidance.

#include "tests/fuzz/fuzzers.hpp"
#include "tests/support/catch.hpp"

#include <random>
#include <vector>

namespace stepprof::fuzz {

/// Also checks that the inputs reach both sides of the fuzzer's verdict.
inline void try_random_inputs(bool (&fuzzer)(Input), std::size_t longest, unsigned inputs = 500) {
    unsigned noticed = 0;
    for (unsigned seed = 1; seed <= inputs; ++seed) {
        std::mt19937 random{seed};
        std::vector<std::uint8_t> bytes(random() % longest);
        std::generate(bytes.begin(), bytes.end(), random);
        CAPTURE(seed);
        REQUIRE_NOTHROW(noticed += fuzzer(Input{bytes}) ? 1U : 0U);
    }
    CHECK(noticed > inputs / 20);
    CHECK(noticed < inputs - inputs / 20);
}

} // namespace stepprof::fuzz
