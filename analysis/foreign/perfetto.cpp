#include "analysis/foreign/trace_exporters.hpp"

#include "analysis/render/cells.hpp"
#include "analysis/render/json_values.hpp"
#include "dump/model/words.hpp"

namespace stepprof::foreign {
namespace {

using render::json_text;
using trace::item;

/// It writes no complete events ("X"). With any of those in a file, Perfetto reorders the events of
/// equal times, and a receive would come after the end of its call.
class PerfettoWriter {
public:
    PerfettoWriter(const trace::Trace& trace, const std::function<void(std::string_view)>& write)
        : trace_{trace}, write_{write}, shift_{shift_of(trace)}, breaks_(trace.threads().size()) {
        for (const model::Path& path : trace.paths()) {
            names_.push_back(fmt::format(R"(,"name":{},"cat":"{}")", json_text(path.name),
                                         model::word_for(path.category)));
        }
        for (const model::Site& site : trace.sites()) {
            sites_.push_back(fmt::format(R"(,"args":{{"site":{},"function":{}}})",
                                         json_text(render::place_of(site)),
                                         json_text(site.function)));
        }
        describe_threads();
    }

    void add(const trace::Event& event, const trace::Links& links) {
        using enum trace::Event::Kind;
        end_break(event);
        switch (event.kind) {
        case Enter:
            return put('B', event, item(names_, event.path));
        case Exit:
            return put('E', event, event.site == model::kNoSite ? "" : item(sites_, event.site));
        case Send:
        case Receive:
            return put_message(event, links);
        case StallBegin:
            item(breaks_, event.thread) = {event.time, "(trace buffer full)"};
            return;
        case Pause:
            item(breaks_, event.thread) = {event.time, "(not traced)"};
            return;
        case Resume:
        case NextInterval:
            return put_interval(event);
        case StallEnd:
        case Collective:
            return;
        }
    }

    void finish() { write_(text_ + "\n]}\n"); }

private:
    /// A stall or a gap.
    struct Break {
        Nanoseconds since;
        std::string_view name;
    };

    /// Perfetto takes the ids for Linux's: none is 0, no two threads share one, and a process has
    /// that of its first thread.
    void describe_threads() {
        std::optional<model::ProcessKey> process;
        std::size_t pid = 0;
        for (const trace::Thread& thread : trace_.threads()) {
            const std::size_t tid = tracks_.size() + 1;
            const bool is_first = std::exchange(process, thread.key.owner) != thread.key.owner;
            pid = is_first ? tid : pid;
            tracks_.push_back(fmt::format(R"("pid":{},"tid":{})", pid, tid));
            const auto name = [this](const char* what, const std::string& text) {
                fmt::format_to(next_object(), R"({{"ph":"M",{},"name":"{}","args":{{"name":{}}}}})",
                               tracks_.back(), what, json_text(text));
            };
            if (is_first) {
                name("process_name", process_name(thread.key.owner));
            }
            name("thread_name", fmt::format("thread {}", thread.key.thread));
        }
    }

    /// An end of a flow is bound to the call that is open on its thread.
    void put_message(const trace::Event& event, const trace::Links& links) {
        if (links.message == trace::kUnmatched) {
            return;
        }
        const std::string flow =
            fmt::format(R"(,"name":"message","cat":"mpi","id":{})", links.message + 1);
        if (event.kind == trace::Event::Kind::Send) {
            put('s', event,
                fmt::format(R"({},"args":{{"tag":{},"bytes":{}}})", flow, event.transfer.tag,
                            event.transfer.bytes));
        } else {
            put('f', event, flow + R"(,"bp":"e")");
        }
    }

    /// Any event ends it, since a window may have cut off the one that should.
    void end_break(const trace::Event& event) {
        if (const auto ended = std::exchange(item(breaks_, event.thread), std::nullopt)) {
            put('B', {.time = ended->since, .thread = event.thread},
                fmt::format(R"(,"name":"{}","cat":"profiler")", ended->name));
            put('E', event, "");
        }
    }

    void put_interval(const trace::Event& event) {
        const trace::Interval& interval = item(trace_.intervals(), event.interval);
        if (interval.step && item(trace_.threads(), event.thread).key.thread == 0) {
            const std::string name =
                fmt::format("{} {}", interval.phase.value_or("step"), *interval.step);
            put('i', event, fmt::format(R"(,"name":{},"cat":"interval","s":"p")", json_text(name)));
        }
    }

    /// Times are in microseconds.
    void put(char phase, const trace::Event& event, std::string_view more) {
        const Nanoseconds time = event.time + shift_;
        fmt::format_to(next_object(), R"({{"ph":"{}",{},"ts":{}.{:03}{}}})", phase,
                       item(tracks_, event.thread), time / kMicrosecond, time % kMicrosecond, more);
    }

    std::back_insert_iterator<std::string> next_object() {
        constexpr std::size_t enough = std::size_t{1} << 20U;
        if (text_.size() >= enough) {
            write_(text_);
            text_.clear();
        }
        text_ += std::exchange(separator_, ",\n");
        return std::back_inserter(text_);
    }

    const trace::Trace& trace_;
    const std::function<void(std::string_view)>& write_;
    Nanoseconds shift_;
    std::vector<std::optional<Break>> breaks_; ///< For each thread.
    // Fields as JSON, for each path, site and thread.
    std::vector<std::string> names_;
    std::vector<std::string> sites_;
    std::vector<std::string> tracks_;
    std::string text_ = R"({"displayTimeUnit":"ns","traceEvents":[)";
    std::string_view separator_ = "\n";
};

} // namespace

trace::Summary write_perfetto(const trace::Trace& trace,
                              const std::function<void(std::string_view text)>& write) {
    PerfettoWriter writer{trace, write};
    const trace::Summary summary =
        merge(trace, [&writer](const auto& event, const auto& links) { writer.add(event, links); });
    writer.finish();
    return summary;
}

} // namespace stepprof::foreign
