#include "tests/fuzz/fuzzers.hpp"

#include "dump/arena/channel.hpp"
#include "dump/collector/snapshots.hpp"
#include "tests/support/scripted_process.hpp"

#include <cstring>

#include <sys/socket.h>

namespace stepprof::fuzz {
namespace {

using arena::CutKind;

constexpr test::ScriptedProcess::Settings kSettings{
    .counters = 1, .every = 100, .arena_size = std::size_t{64} << 10U};

/// A file that any process has spoilt would cost the node's other processes their data.
void check_publishable(const std::deque<collector::Slice>& series,
                       const collector::Dictionary& dictionary) {
    require(!series.empty() && series.back().process.has_ended(), "a process has no end");
    std::int64_t next = 0;
    for (const collector::Slice& slice : series) {
        model::Header header;
        header.index = slice.process.index;
        model::validate(collector::assemble(header, {slice}, dictionary));
        require(slice.process.first_index == std::exchange(next, header.index + 1),
                "periods are missing or repeated");
    }
}

class Program {
public:
    explicit Program(Input input) : input_{input} {
        // A process gives its rules before its first event.
        if (input_.below(2) == 1) {
            process.names.note(arena::EntryKind::Rule, arena::pair_of("exclude-name", "b"));
        }
        add_thread();
        while (!input_.empty() && !process.source->has_ended()) {
            try {
                act();
            } catch (const Error&) {
                // The arena is full, or too damaged to dump.
            }
        }
        process.source->close(model::Ending::Death);
    }

    test::ScriptedProcess process{kSettings};
    bool scribbled = false;

private:
    static int read_counter(int /*set*/, long long* totals) {
        static long long total = 0;
        *totals = ++total;
        return 0;
    }

    void add_thread() { threads_.push_back(&process.add_thread({}, {read_counter, 0, 1})); }

    void act() {
        switch (const std::size_t action = input_.below(16)) {
        case 0:
            return process.pass(input_.byte());
        case 1:
        case 2:
            return process.raise(action == 1 ? CutKind::Dump : CutKind::Timed);
        case 3:
            return process.source->catch_up();
        case 4:
            return threads_.size() < 4 ? add_thread() : process.replace_collector();
        case 5:
            return process.replace_collector();
        case 6:
            return note();
        case 7:
            return scribble();
        default:
            return record(*threads_[input_.below(threads_.size())], action);
        }
    }

    void note() {
        using enum arena::EntryKind;
        constexpr std::array kinds{Metadata, Param, ClockOffset, Warning};
        const arena::EntryKind kind = kinds[input_.below(kinds.size())];
        process.names.note(kind, arena::pair_of(std::to_string(input_.number()), "1"));
    }

    /// Enough calls to be thinned, of which the last stays open.
    void hammer(runtime::Recorder& thread, const std::string& name) {
        process.budget = {.share = 1, .timed_cost = kSecond, .probe_cost = 10};
        for (int call = 0; call < runtime::Budget::kCallsPerReview + 50; ++call) {
            process.enter(thread, name);
            process.pass(call % 3);
            process.leave(thread, name);
        }
        process.enter(thread, name);
    }

    void record(runtime::Recorder& thread, std::size_t action) {
        const std::string name(1, static_cast<char>('a' + input_.below(4)));
        const runtime::Tally tally{&process, input_.byte(), arena::TallyKey::Flow::Sent, 1};
        if (thread.is_busy()) {
            thread.ignore_event();
        } else if (action == 8 && input_.below(4) == 0) {
            hammer(thread, name);
        } else if (action < 11) {
            process.begin(thread, name);
        } else if (action < 14) {
            process.end(thread, name);
        } else if (action == 14) {
            thread.add_value(process.names.intern(arena::EntryKind::Value, name), 1);
        } else {
            process.call(thread, name, 1);
            thread.add_ended_call(process.region(name),
                                  process.names.intern(arena::EntryKind::CallSite, name), tally);
        }
    }

    void scribble() {
        const std::size_t used = process.heap.allocate(0, 1);
        const std::size_t offset = input_.below(used - 8);
        const std::int64_t number = input_.number();
        const std::size_t size = std::size_t{1} << input_.below(4);
        std::memcpy(&process.heap.at<char>(static_cast<arena::Offset>(offset / size * size)),
                    &number, size);
        scribbled = true;
        for (const runtime::Recorder* thread : threads_) {
            thread->ignore_event(); // So that no cutter waits for one that now looks busy.
        }
    }

    Input input_;
    std::vector<runtime::Recorder*> threads_;
};

/// What a collector makes of these bytes.
std::optional<arena::Received> pass_through_socket(std::span<const std::byte> bytes) {
    std::array<int, 2> ends{};
    require(socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends.data()) == 0, "there is no socket");
    const Descriptor sender{ends[0]};
    const Descriptor receiver{ends[1]};
    send(sender.get(), bytes.data(), bytes.size(), 0);
    bool hung_up = false;
    return arena::receive_request(receiver.get(), hung_up);
}

} // namespace

bool fuzz_arena(Input input) {
    const Program program{input};
    const test::ScriptedProcess& process = program.process;
    check_publishable(process.intervals, process.dictionary);
    check_publishable(process.ticks, process.dictionary);
    require(program.scribbled || !process.source->damage(), process.source->damage().value_or(""));
    return process.source->damage().has_value();
}

bool fuzz_message(Input input) {
    struct {
        std::uint32_t version = arena::kProtocolVersion;
        arena::Request request = arena::Request::Attach;
        arena::Identity identity{.counters = kSettings.counters, .clock = {}};
    } valid;
    std::vector<std::byte> bytes(sizeof valid + 8);
    std::memcpy(bytes.data(), &valid, sizeof valid);
    const std::size_t size = input.below(16) == 1 ? input.below(bytes.size()) : sizeof valid;
    while (!input.empty()) {
        const std::size_t offset = 4 * input.below(sizeof valid / 4);
        const std::int64_t number = input.number();
        std::memcpy(&bytes[offset], &number, offset % 8 == 0 && input.below(2) == 0 ? 8 : 4);
    }
    arena::Identity identity;
    try {
        const auto received = pass_through_socket(std::span{bytes}.first(size));
        if (!received) {
            return true;
        }
        identity = received->identity;
    } catch (const Error&) {
        return true;
    }

    test::ScriptedProcess process{kSettings};
    process.call(process.add_thread(), "work", 250);
    process.raise(CutKind::Dump);
    std::deque<collector::Slice> intervals;
    model::Process description;
    description.key.rank = identity.rank;
    description.begin = identity.started_unix % kLargestFigure;
    collector::Source source{process.heap.view(),
                             identity,
                             description,
                             process.dictionary,
                             kSecond,
                             [&intervals](model::Series series, collector::Slice slice) {
                                 if (series == model::Series::Interval) {
                                     intervals.push_back(std::move(slice));
                                 }
                             }};
    source.keep_appointments(kSecond);
    source.close(model::Ending::Death);
    check_publishable(intervals, process.dictionary);
    return source.damage().has_value();
}

} // namespace stepprof::fuzz
