#include "tests/fuzz/fuzzers.hpp"

#include "analysis/foreign/parsers.hpp"
#include "tests/fuzz/every_analysis.hpp"
#include "tests/fuzz/file_edits.hpp"
#include "tests/support/foreign_samples.hpp"
#include "utils/base/error.hpp"

#include <array>

namespace stepprof::fuzz {
namespace {

template <class Parse>
bool fuzz_file(std::string file, Input& input, Parse&& parse) {
    constexpr std::array words{" => ", "\"", "\n",   " ", "-", "e300", "nan",     "%2",
                               "[{",   "}]", "null", "[", ",", "{}",   "MPI_Init"};
    const std::uint8_t choices = input.byte();
    while (!input.empty()) {
        edit_file(file, input, words);
    }
    std::vector<model::Snapshot> run;
    try {
        run.push_back(parse(file));
    } catch (const Error&) {
        return true;
    }
    analyse_in_every_way(run, choices);
    return false;
}

} // namespace

bool fuzz_tau(Input input) {
    const bool with_counter = input.below(2) == 0;
    return fuzz_file(std::string{test::kTauSample}, input, [with_counter](const std::string& text) {
        foreign::TauProfile profile;
        foreign::add_tau_text(profile, {}, text, "TIME");
        foreign::add_tau_text(profile, {{with_counter ? 0 : 1, 0}, 0}, test::kOldTauSample,
                              with_counter ? "PAPI_TOT_CYC" : "TIME");
        return foreign::to_snapshot(profile);
    });
}

bool fuzz_ppk(Input input) {
    const std::string plain = test::unpacked_ppk_sample();
    return fuzz_file(input.below(8) == 0 ? test::gzipped(plain) : plain, input,
                     [](const std::string& bytes) {
                         return foreign::to_snapshot(foreign::parse_tau_packed(bytes));
                     });
}

bool fuzz_caliper(Input input) {
    return fuzz_file(
        std::string{input.below(2) == 0 ? test::kCaliperSplitSample : test::kCaliperRecordSample},
        input, foreign::parse_caliper);
}

} // namespace stepprof::fuzz
