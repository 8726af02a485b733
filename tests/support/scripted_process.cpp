#include "tests/support/scripted_process.hpp"

#include "utils/base/text.hpp"

namespace stepprof::test {
namespace {

const arena::Identity& identify(arena::Heap& heap, std::size_t counters) {
    arena::Identity& identity = heap.header().identity;
    identity.ranks = 1;
    identity.counters = static_cast<std::uint32_t>(counters);
    identity.fenced = arena::register_for_barriers() ? 0 : 1;
    return identity;
}

} // namespace

ScriptedProcess::ScriptedProcess(const Settings& settings)
    : heap{settings.arena_size}, source{heap.view(),
                                        identify(heap, settings.counters),
                                        {},
                                        dictionary,
                                        settings.every,
                                        [this](model::Series series, collector::Slice slice) {
                                            (series == model::Series::Tick ? ticks : intervals)
                                                .push_back(std::move(slice));
                                        }} {
    for (std::size_t counter = 0; counter < settings.counters; ++counter) {
        names.note(arena::EntryKind::Counter, "counter" + std::to_string(counter));
    }
}

runtime::Recorder& ScriptedProcess::add_thread(runtime::TeamRole role,
                                               runtime::CounterReader counters) {
    const arena::Identity& identity = heap.header().identity;
    runtime::Recorder& recorder = threads_.emplace_back(
        heap, clock,
        runtime::Recorder::Settings{identity.counters, identity.fenced != 0, clock.now()});
    list_.add(recorder.tree().slot());
    recorder.take_up(role, counters);
    return recorder;
}

void ScriptedProcess::call(runtime::Recorder& thread, const std::string& name,
                           Nanoseconds duration) {
    begin(thread, name);
    pass(duration);
    end(thread, name);
}

void ScriptedProcess::raise(arena::CutKind kind) {
    arena::Header& header = heap.header();
    const arena::Epoch epoch = header.epoch;
    if (header.consumed < epoch && !backlog_.relieve(epoch)) {
        throw Error{"the backlog is full"};
    }
    const std::int64_t interval = kind == arena::CutKind::Dump ? next_interval_++ : next_interval_;
    arena::raise_cut(header, epoch, {kind, arena::NameId::None, interval, interval, clock.now()});
}

const collector::Slice& ScriptedProcess::dump() {
    raise(arena::CutKind::Dump);
    source.catch_up();
    return intervals.back();
}

std::map<std::string, model::Sample> ScriptedProcess::samples(const collector::Slice& slice,
                                                              int thread) const {
    std::map<std::string, model::Sample> result;
    for (const model::Sample& sample : slice.samples) {
        if (sample.key.thread == thread) {
            result[joined(dictionary.paths.names(sample.path), "/")] = sample;
        }
    }
    return result;
}

} // namespace stepprof::test
