#pragma once

#include "dump/arena/trace_ring.hpp"
#include "dump/collector/ledger.hpp"
#include "dump/collector/segment_builder.hpp"

#include <deque>

namespace stepprof::collector {

/// The trace of one process. It empties the threads' rings between cuts, and makes segments of the
/// records at each cut, once the ledger knows their paths. Damage to a ring ends only the trace.
class TraceSource {
public:
    TraceSource(const arena::View& view, const arena::TracePlan& plan, Description& description,
                Ledger& ledger, const model::PathTable& paths);

    /// Empties the rings. It has to come before a cut is read, since a thread waits for room in the
    /// middle of an event.
    void drain();

    /// The threads follow by that cut.
    void switch_at_next_cut(bool on);

    /// Whether it has ended for good.
    [[nodiscard]] bool is_over() const { return stopped_; }
    [[nodiscard]] bool has_messages() const { return plan_.numbered != 0; }

    /// How long the rings can be left alone.
    [[nodiscard]] Nanoseconds pause() const { return on_ ? pause_ : kHour; }

    /// Whether so many records are waiting that it is time for a cut.
    [[nodiscard]] bool wants_cut() const;

    /// For a cut that the ledger has just accounted for. With `dropping`, its events are lost.
    void add(const arena::Cut& cut, bool dropping);

    /// Gives the segments so far their interval. Where only some steps are traced, they wait for
    /// the `step` that ends it, or for a process that `has_ended` without one.
    std::vector<TracePiece> take(std::int64_t interval, std::optional<std::int64_t> step,
                                 bool has_ended);

    /// For when the process has ended, after take(): warns of stalls, or of having kept nothing.
    void take_stock();

    /// The first warning that the trace has given, which the process prints as it ends.
    [[nodiscard]] const std::optional<std::string>& trouble() const { return trouble_; }

private:
    struct Strand {
        SegmentBuilder builder;
        std::deque<arena::TraceStretch> stretches = {};
        std::optional<std::uint64_t> next = {}; ///< The first record that has not been used.
        std::optional<arena::NodeIndex> node = {};
        /// The transfer whose records are being read, and how many of those have been.
        model::EventKind kind = model::EventKind::Send;
        model::Transfer transfer = {};
        int parts = 0;
        Nanoseconds stall_began = 0;
    };

    template <class Work>
    void guarded(Work&& work);
    Strand& strand(std::uint32_t number);
    void drain_ring(arena::ThreadSlot& slot, Strand& own);
    void add_thread(const arena::ThreadReading& thread, TracePiece& piece, bool dropping);
    void lose(Strand& strand, std::uint64_t until);
    void use(Strand& strand, std::uint32_t thread, const arena::TraceRecord& record);
    void use_part(Strand& strand, const arena::TraceRecord& record);
    void warn_once(bool& given, const std::string& text);
    void stop();

    arena::View view_;
    arena::TracePlan plan_;
    Description& description_;
    Ledger& ledger_;
    const model::PathTable& paths_;
    std::deque<Strand> strands_;
    std::vector<TracePiece> held_;
    std::int64_t waiting_ = 0; ///< Records that have been drained since the latest cut.
    // In bytes of records:
    std::int64_t spent_ = 0; ///< Toward the limit.
    std::int64_t held_size_ = 0;
    Nanoseconds pause_ = kMillisecond;
    std::optional<std::string> trouble_;
    double stalled_ = 0; ///< In nanoseconds, over all threads.
    bool is_expected_;   ///< The process has been launched with a trace.
    bool held_loss_ = false;
    bool told_of_loss_ = false;
    bool told_of_room_ = false;
    bool told_of_limit_ = false;
    bool on_;
    bool wanted_; ///< From the next cut on.
    bool stopped_ = false;
};

} // namespace stepprof::collector
