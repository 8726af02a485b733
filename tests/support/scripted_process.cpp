#include "tests/support/scripted_process.hpp"

#include "utils/base/text.hpp"

namespace stepprof::test {

ScriptedProcess::ScriptedProcess(const Settings& settings)
    : heap{settings.arena_size}, settings_{settings} {
    heap.header().counters = static_cast<std::uint32_t>(settings.counters);
    heap.header().fenced = arena::register_for_barriers() ? 0 : 1;
    for (std::size_t counter = 0; counter < settings.counters; ++counter) {
        names.note(arena::EntryKind::Counter, "counter" + std::to_string(counter));
    }
    heap.header().tracing = settings.trace.ring > 0 ? 1 : 0;
    attach(false);
}

void ScriptedProcess::attach(bool resumed) {
    collector::Totals published;
    for (const collector::Slice& slice : intervals) {
        accumulate(published.intervals, slice);
    }
    for (const collector::Slice& slice : ticks) {
        accumulate(published.ticks, slice);
    }
    arena::Identity identity;
    identity.counters = static_cast<std::uint32_t>(settings_.counters);
    identity.resumed = resumed ? 1 : 0;
    source = std::make_unique<collector::Source>(
        heap.view(), identity, model::Process{}, dictionary, settings_.every,
        [this](model::Series series, collector::Slice slice) {
            (series == model::Series::Tick ? ticks : intervals).push_back(std::move(slice));
        },
        std::move(published));
    if (settings_.trace.ring > 0) {
        source->start_tracing(settings_.trace, dictionary.paths, traces_);
    }
}

void ScriptedProcess::replace_collector() {
    backlog_.clear();
    latest_label_.time = clock.now();
    arena::start_over(heap.header(), latest_label_);
    attach(true);
}

runtime::Recorder& ScriptedProcess::add_thread(runtime::TeamRole role,
                                               runtime::CounterReader counters) {
    runtime::Recorder& recorder = threads_.emplace_back(
        heap, clock,
        runtime::Recorder::Settings{settings_.counters, heap.header().fenced.get() != 0,
                                    clock.now(), &budget,
                                    static_cast<std::uint32_t>(settings_.trace.ring), 0, &names});
    list_.add(recorder.tree().slot());
    recorder.take_up(role, counters);
    return recorder;
}

void ScriptedProcess::enter(runtime::Recorder& thread, const std::string& name) {
    const arena::NameId id = region(name);
    if (thread.try_enter(runtime::token_of(id), clock)) {
        thread.complete_begin(id);
    } else if (!thread.try_begin_probe(runtime::token_of(id))) {
        thread.enter(runtime::token_of(id), id);
    }
}

void ScriptedProcess::leave(runtime::Recorder& thread, const std::string& name) {
    const arena::NameId id = region(name);
    if (!thread.try_leave(runtime::token_of(id), clock) &&
        !thread.try_end_probe(runtime::token_of(id))) {
        thread.end(id);
    }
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
    const arena::CutLabel label{kind, arena::NameId::None, interval, interval, clock.now()};
    arena::raise_cut(header, epoch, label);
    if (kind == arena::CutKind::Dump || kind == arena::CutKind::Exit) {
        latest_label_ = label;
    }
}

const collector::Slice& ScriptedProcess::dump() {
    raise(arena::CutKind::Dump);
    source->catch_up();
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

collector::Trace ScriptedProcess::take_trace() {
    collector::Trace trace = collector::assemble({}, std::exchange(traces_.pieces, {}), dictionary);
    model::validate(trace.index);
    return trace;
}

model::Events rows_of(const collector::Trace& trace, const model::Segment& segment) {
    const auto events = trace.rows.events.begin() + segment.first_event;
    const auto transfers = trace.rows.transfers.begin() + segment.first_transfer;
    model::Events rows{{events, events + segment.events},
                       {transfers, transfers + segment.transfers}};
    model::validate(rows, segment, trace.index);
    return rows;
}

} // namespace stepprof::test
