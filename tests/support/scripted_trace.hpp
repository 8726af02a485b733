#pragma once

// Traces with fixed times, for exact expectations. Each rank has a node of its own.

#include "analysis/trace/trace.hpp"
#include "tests/support/scratch.hpp"
#include "tests/support/snapshots.hpp"

namespace stepprof::test {

class ScriptedThread {
public:
    /// What happens where one segment ends and the next begins.
    struct Seam {
        Nanoseconds gap = 0;
        std::int64_t lost = 0;
        bool next_interval = false;
    };

    ScriptedThread(model::ThreadKey key, Rank ranks, model::PathTable& paths);

    ScriptedThread& enter(Nanoseconds time, const std::string& name);
    ScriptedThread& exit(Nanoseconds time);
    ScriptedThread& call(Nanoseconds begin, Nanoseconds end, const std::string& name);
    ScriptedThread& stall(Nanoseconds begin, Nanoseconds end);
    ScriptedThread& cut(Nanoseconds time, Seam seam);
    ScriptedThread& cut(Nanoseconds time) { return cut(time, {}); }

    // These are within the innermost call. Their numbers count by themselves.
    ScriptedThread& sends(Rank to, int tag = 0);
    ScriptedThread& receives(Nanoseconds time, Rank from, int tag = 0,
                             std::optional<Nanoseconds> posted = {});
    ScriptedThread& gathers(Nanoseconds time, Rank root = kOutsideWorld, std::int64_t bytes = 8);

    // Whole calls.
    ScriptedThread& send(Nanoseconds begin, Nanoseconds end, Rank to, int tag = 0);
    ScriptedThread& receive(Nanoseconds begin, Nanoseconds end, Rank from, int tag = 0);
    ScriptedThread& collective(Nanoseconds begin, Nanoseconds end, const std::string& name,
                               Rank root = kOutsideWorld, std::int64_t bytes = 8);

    /// The MPI calls from here on are made at this line of solver.c, which is 1 at first.
    ScriptedThread& at_line(int line);

    /// The thread's segments so far. The last ends at its latest event.
    [[nodiscard]] std::vector<std::pair<model::Segment, model::Events>> segments() const;

    double event_cost = 0;

private:
    void add(Nanoseconds time, model::EventKind kind, bool has_site = false);
    void transfer(Nanoseconds time, model::EventKind kind, model::Transfer transfer);

    Rank ranks_;
    model::PathTable* paths_;
    std::vector<std::pair<model::Segment, model::Events>> segments_;
    std::vector<model::Event> open_;
    model::SiteId site_ = 0;
    std::map<std::tuple<model::EventKind, Rank, int>, std::int64_t> numbers_;
};

class ScriptedTrace {
public:
    using File = std::pair<model::TraceIndex, model::Events>;

    explicit ScriptedTrace(Rank ranks) : ranks_{ranks} {}

    /// It is traced from time 0 on.
    ScriptedThread& rank(Rank rank, int thread = 0);

    /// Gives the next interval of every rank a label.
    void label(const std::string& phase, std::int64_t step) { labels_.emplace_back(phase, step); }

    /// A rank's nth file has the nth segment of each of its threads.
    [[nodiscard]] std::vector<File> files() const;

    /// Writes the run, with these trace files or else its own.
    void write(const std::vector<File>& files) const;
    void write() const { write(files()); }

    /// Opens what has been written. Damage is an Error.
    [[nodiscard]] trace::Trace open(const trace::Query& query = {}) const;

    [[nodiscard]] trace::Trace read(const trace::Query& query = {}) const {
        write();
        return open(query);
    }

    Scratch directory;

private:
    Rank ranks_;
    model::PathTable paths_;
    std::map<model::ThreadKey, ScriptedThread> threads_;
    std::vector<std::pair<std::string, std::int64_t>> labels_;
};

} // namespace stepprof::test
