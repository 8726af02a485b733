#include "analysis/contract/contract_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scratch.hpp"
#include "tests/unit/analysis/contract/scripted_job.hpp"

using namespace stepprof;
using namespace stepprof::test;

namespace {

constexpr std::string_view kTypedContract = R"(version = 1
clock = "perf::TASK-CLOCK"
work = "flops"
ranks = 2
threshold = 0.25
projection = "phase"

[machine]
name = "a \"big\" one"
flops_per_second = 2.5e9
bytes_per_second = 1e10
latency = "1.5 us"

[[stage]]
phase = "solve"
steps = "1:"
intervals = 12
calls = { centroid = 100, radius = "5%", low = 99, high = 101 }
work = { centroid = 1e8, radius = "12.5%" }
time = { centroid = "100 ms", radius = "25%", low = "90 ms", high = "1.1 s" }
rate = 1e9
waiting = "10%"
)";

std::string with_edit(std::string_view from, std::string_view to,
                      std::string text = std::string{kTypedContract}) {
    REQUIRE(text.find(from) != std::string::npos);
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
        text.replace(at, from.size(), to);
    }
    return text;
}

std::string written_again(const std::string& text) {
    const Scratch scratch;
    scratch.write("c.toml", text);
    const std::string again = contract::contract_text(contract::read_contract(scratch / "c.toml"));
    return again.substr(again.find("version"));
}

} // namespace

TEST_CASE("a contract is written as it was read") {
    CHECK(written_again(std::string{kTypedContract}) == kTypedContract);
    contract::Contract terms = contract::parse_contract(kTypedContract);
    CHECK(terms.stages.at(0).time.centroid == 1e8);
    CHECK(terms.stages[0].steps.contains(1'000'000));
    CHECK(terms.machine.value().latency == 1500);

    terms.stages[0].phase = "odd \"\\\n\x7f\x1b 計算";
    CHECK(contract::parse_contract(contract::contract_text(terms)).stages.at(0).phase ==
          terms.stages[0].phase);
}

TEST_CASE("line ends, a byte-order mark, tabs and the case of keywords change no contract") {
    for (const std::string& text :
         {with_edit("\n", "\r\n"), "\xef\xbb\xbf" + std::string{kTypedContract},
          with_edit(" = ", "\t=\t"), with_edit("[[stage]]", "[[Stage]]"),
          with_edit("centroid", "CENTROID"), with_edit("version", "Version"),
          with_edit("\"phase\"", "\"PHASE\""), with_edit(" ms", "MS"), with_edit(" us", " µs"),
          with_edit("ranks = 2", "ranks = 2.0"), with_edit("25%", "25 %")}) {
        CHECK(written_again(text) == kTypedContract);
    }
    CHECK(!contract::parse_contract(with_edit("perf::TASK-CLOCK", "Wall")).clock);
}

TEST_CASE("stages whose headings differ in case are all read, in their order") {
    const std::string more = "[[Stage]]\nphase = 'b'\ntime = { centroid = '1s', radius = '9%' }\n";
    const auto stages = contract::parse_contract(std::string{kTypedContract} + more).stages;
    REQUIRE(stages.size() == 2);
    CHECK(stages[1].phase == "b");
}

TEST_CASE("a mistake in a contract is reported with its line and the way out") {
    const std::vector<std::array<std::string_view, 3>> mistakes{
        {"version = 1", "version = 2\nnew = 1", "line 1: version: this stepprof reads version 1"},
        {"version = 1", "", "begins with the line version = 1"},
        {"version", "versoin", "line 1: 'versoin' is not a key here; did you mean version?"},
        {"TASK-CLOCK", "TSAK-CLOCK", "line 2: 'perf::TSAK-CLOCK' is not a clock; did you mean"},
        {"work = \"flops\"", "", "line 14: the stage has work"},
        {"0.25", "50", "line 5: threshold: it is a grade"},
        {"\"phase\"", "\"singel\"", "line 6: projection: 'singel' is not known; did you"},
        {"2.5e9", "\"2.5 G\"", "line 10: flops_per_second: expected a number"},
        {"2.5e9", "0", "line 10: flops_per_second: expected a number above 0"},
        {"\"1.5 us\"", "1.5", "line 12: latency: expected a time with its unit"},
        {"\"1.5 us\"", "\"1.5\"", "line 12: latency: expected a time with its unit"},
        {"[[stage]]", "[stage]", "line 14: stage: begin each stage with [[stage]]"},
        {"phase = \"solve\"", "", "line 14: the key phase is missing"},
        {"\"1:\"", "\"9:1\"", "line 16: "},
        {"calls", "cals", "line 18: 'cals' is not a key here; did you mean calls?"},
        {"\"5%\"", "0.05", "line 18: radius: expected a percentage"},
        {"\"5%\"", "\"0%\"", "line 18: radius: it has to be at least 0.1%"},
        {"low = 99", "low = 102", "line 18: calls: low is above high"},
        {"centroid = 1e8", "centroid = nan", "line 19: centroid: expected a number"},
        {"rate = 1e9", "rate = 1e9\nRate = 2e9", "line 21: rate: it is given on line 22 too"},
        {"\"10%\"", "\"110%\"", "line 22: waiting: it is a share"},
    };
    for (const auto& [from, to, message] : mistakes) {
        CHECK_THROWS_WITH(contract::parse_contract(with_edit(from, to)), has(std::string{message}));
    }
}

TEST_CASE("a name that the run lacks is reported with its line and the nearest match") {
    const Job job = scripted_job(2, 3, [](Rank, int) { return Turn{}; });
    const auto check = [&](std::string_view from, std::string_view to) {
        return checked(contract::parse_contract(with_edit(from, to)), job).summary;
    };
    CHECK(check("TASK-CLOCK", "task-clock").outcome == contract::Outcome::Kept);
    CHECK_THROWS_WITH(check("\"flops\"", "\"flop\""),
                      "line 3: the run has no value 'flop'; did you mean 'flops'?");
    CHECK_THROWS_WITH(check("perf::TASK", "perf::CPU"), has("line 2: the run has no counter"));
    CHECK_THROWS_WITH(check("ranks = 2", "ranks = 4"), has("for 4 ranks and the run has 2"));
    const contract::Summary misspelt = check("solve", "slove");
    CHECK(misspelt.outcome == contract::Outcome::Inconclusive);
    CHECK_THAT(misspelt.doubts.at(0), has("line 15") && has("did you mean 'solve'?"));
}

TEST_CASE("a machine's description needs only its flop rate") {
    const Scratch scratch;
    scratch.write("m.toml", "\xef\xbb\xbf# mine\r\nFLOPS_PER_SECOND\t= 3_000_000_000\r\n");
    const contract::Machine machine = contract::read_machine(scratch / "m.toml");
    CHECK(machine.flops_per_second == 3e9);
    CHECK(!machine.bytes_per_second);
    scratch.write("m.toml", "flops_per_second = 3e9\nlatancy = '1 us'\n");
    CHECK_THROWS_WITH(contract::read_machine(scratch / "m.toml"),
                      has("m.toml: line 2: 'latancy' is not a key here; did you mean latency?"));
}
