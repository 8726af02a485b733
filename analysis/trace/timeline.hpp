#pragma once

// What the views of a trace draw, in a bounded size.
//
// render::timeline_object() makes JSON of it. There a table is an object of arrays of equal
// length, and an id is a position in such a table. Times are integer nanoseconds since the run
// began, and may be negative. Names are any text: in HTML they have to be escaped.
//
//   begin, end    The span of all that follows.
//   ranks         How many the job has, traced or not.
//   compensated, running
//   summary       events, lost_events, messages, unmatched_sends, ... as in `stepprof waits`.
//   reduced       {bars, messages, waits, intervals, routines}: whether each has lost detail.
//   states        The words for `state`: busy, mpi, lock, omp-wait, idle, stalled, untraced.
//   wait_kinds    The words for `kind`: late-sender, late-receiver, ...
//   paths         {parent, name, category, file, line}. Path 0 is the time outside every region,
//                 with the parent -1. A file that is not known is "", and such a line 0.
//   sites         {function, file, line, module, offset}. The id of one that is not known is -1.
//   threads       A list of {rank, process, thread, node, resolution, bars}.
//     bars        {duration, path, state, site}. They follow each other from `begin` to `end` with
//                 no gap. With a `resolution` of 0 they are exact. Otherwise time was cut into
//                 slots that long, and each shows one of its activities, in proportion.
//   messages      {from, send_time, send_path, send_site, to, receive_time, receive_path,
//                 receive_site, tag, bytes}, by send_time. `from` and `to` are ids of threads. If
//                 reduced, they are an even sample of summary.messages.
//   waits         {kind, thread, begin, end, path, site, cause_thread, cause_path, cause_site}, by
//                 begin. The causing call begins at `end`. If reduced, they are the longest of
//                 `wait_count`.
//   intervals     {index, phase, step, begin, end}, by begin: from the first thread's start to the
//                 last one's end. A phase or step may be null. If reduced, they are every nth.
//   routines      The names of regions, the busiest first. "" is the time outside every region. If
//                 reduced, the last is null and stands for all the others.
//   utilisation   {width, busy}. busy[routine][i] is the mean number of ranks that were busy in the
//                 routine during the `width` that starts at begin + i * width.
//   grid          {width, rank, utilisation, pending}, for each traced rank. In slots as above,
//                 utilisation[r][i] is the fraction for which rank[r] was busy, and pending[r][i]
//                 the most messages at once that had been sent to it and not yet received.
//   ncpu          {routine, k, time}: the routine's time while k ranks were busy, divided by k.
//                 What is 0 is left out.
//
// A rank is busy when any of its threads is, and its time is shared equally between those that are.
// So the routines of one k add up to the time for which k ranks were busy. The last three come from
// every event, whatever has been reduced.

#include "analysis/trace/activity.hpp"
#include "analysis/trace/slots.hpp"
#include "analysis/trace/wait_finder.hpp"

namespace stepprof::trace {

/// The most of each thing. With these the JSON has at most about 15 MB, apart from the paths.
struct TimelineLimits {
    std::size_t bars = 400'000; ///< Of all threads together.
    std::size_t messages = 50'000;
    std::size_t waits = 30'000;
    std::size_t intervals = 10'000;
    std::size_t routines = 100;
    std::size_t slots = 20'000;   ///< Of a series over time.
    std::size_t points = 500'000; ///< Routines times the slots of the utilisation.
    std::size_t cells = 100'000;  ///< Ranks times the slots of the grid, and ranks times routines.

    /// What each of so many traces may have, so that together they take about as much as one.
    [[nodiscard]] TimelineLimits shared_among(std::size_t traces) const {
        TimelineLimits share = *this;
        for (std::size_t* limit : {&share.bars, &share.messages, &share.waits, &share.intervals,
                                   &share.points, &share.cells}) {
            *limit = std::max<std::size_t>(1, *limit / traces);
        }
        return share;
    }
};

struct Timeline {
    struct Bar {
        Nanoseconds duration = 0;
        Activity activity;

        bool operator==(const Bar&) const = default;
    };

    struct Row {
        model::ThreadKey key;
        std::string node;
        Nanoseconds resolution = 0;
        std::vector<Bar> bars = {};
    };

    struct Message {
        Call sender;
        Call receiver;
        Nanoseconds sent = 0;
        Nanoseconds received = 0;
        std::int32_t tag = 0;
        std::int64_t bytes = 0;
    };

    struct Span {
        Interval interval;
        Nanoseconds begin = 0;
        Nanoseconds end = 0;
    };

    struct RankSeries {
        Rank rank = 0;
        std::vector<double> utilisation;
        std::vector<std::int64_t> pending;
    };

    /// Who was busy when.
    struct Load {
        std::vector<std::optional<std::string>> routines;
        Slots slots;
        std::vector<std::vector<double>> busy; ///< By routine and slot.
        Slots grid_slots;
        std::vector<RankSeries> grid;
        std::vector<std::vector<Nanoseconds>> ncpu; ///< By routine and k, from 0.
    };

    struct Reduced {
        bool bars = false;
        bool messages = false;
        bool waits = false;
        bool intervals = false;
        bool routines = false;
    };

    Summary summary;
    Rank ranks = 0;
    bool compensated = false;
    bool running = false;
    Reduced reduced;
    std::vector<model::Path> paths;
    std::vector<model::Site> sites;
    std::vector<Row> threads;
    std::vector<Message> messages;
    std::vector<Wait> waits;
    std::int64_t wait_count = 0;
    std::vector<Span> intervals;
    Load load;
};

/// Merges the trace twice: to count, and then to keep what fits.
Timeline make_timeline(const Trace& trace, const TimelineLimits& limits = {});

} // namespace stepprof::trace
