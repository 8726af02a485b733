#include "tests/fuzz/fuzzers.hpp"

#include "analysis/foreign/trace_exporters.hpp"
#include "analysis/render/traces.hpp"
#include "tests/fuzz/changes.hpp"
#include "tests/support/scripted_trace.hpp"
#include "utils/base/error.hpp"

#include <nlohmann/json.hpp>

namespace stepprof::fuzz {
namespace {

void script_every_event(test::ScriptedTrace& script) {
    script.rank(0).event_cost = 1.5;
    script.rank(0).enter(0, "a").send(10, 40, 1).stall(41, 45).cut(50).receive(55, 60, 1);
    script.rank(0).collective(61, 90, "MPI_Barrier").collective(91, 99, "MPI_Bcast", 1).exit(99);
    script.rank(1).call(20, 21, "MPI_Irecv").enter(30, "MPI_Wait").receives(35, 0, 0, 20).exit(35);
    script.rank(1).send(70, 71, 0).collective(80, 90, "MPI_Barrier");
    script.rank(1).collective(95, 99, "MPI_Bcast", 1);
}

void change_trace_file(test::ScriptedTrace::File& file, Input& input) {
    auto& [index, rows] = file;
    switch (input.below(8)) {
    case 0:
        return change_row(index.header, input);
    case 1:
        return change_table(index.paths, input);
    case 2:
        return change_table(index.sites, input);
    case 3:
        return change_table(index.segments, input);
    case 4:
        return change_table(rows.events, input);
    default:
        return change_table(rows.transfers, input);
    }
}

void analyse_trace(const trace::Trace& trace) {
    std::string text;
    const auto collect = [&text](std::string_view more) { text += more; };
    const auto require_json = [&text] {
        require(nlohmann::json::accept(std::exchange(text, {})), "the output is not JSON");
    };
    const trace::Waits waits = find_waits(trace);
    render::waits_table(waits, 0, {});
    render::waits_document(waits).write_json(collect);
    require_json();

    const trace::Timeline timeline = make_timeline(trace, {.bars = 16, .slots = 4});
    for (const trace::Timeline::Row& row : timeline.threads) {
        Nanoseconds end = timeline.summary.begin;
        for (const trace::Timeline::Bar& bar : row.bars) {
            end += bar.duration;
        }
        require(end == timeline.summary.end, "a thread's bars do not cover the span");
    }
    render::timeline_object(timeline);
    foreign::write_perfetto(trace, collect);
    require_json();
}

} // namespace

bool fuzz_trace(Input input) {
    const bool compensate = input.below(2) == 0;
    test::ScriptedTrace script{2};
    script_every_event(script);
    auto files = script.files();
    while (!input.empty()) {
        change_trace_file(files[input.below(files.size())], input);
    }
    for (auto& [index, rows] : files) {
        // It is part of the file's name.
        std::erase_if(index.header.collector, [](char letter) { return letter < '0'; });
    }
    std::optional<trace::Trace> trace;
    try {
        script.write(files);
        trace.emplace(script.open({.compensate = compensate}));
    } catch (const Error&) {
        return true;
    }
    analyse_trace(*trace);
    return false;
}

} // namespace stepprof::fuzz
