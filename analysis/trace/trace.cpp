#include "analysis/trace/trace.hpp"

#include "analysis/run/run_file.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <set>

namespace stepprof::trace {
namespace {

/// Keeps the events from `begin` to `end`, with ghosts for the calls that go on past either.
void clip(std::vector<Event>& events, Nanoseconds begin, Nanoseconds end,
          const std::vector<model::Path>& paths) {
    const auto first = std::partition_point(
        events.begin(), events.end(), [begin](const Event& event) { return event.time < begin; });
    const auto last = std::partition_point(first, events.end(),
                                           [end](const Event& event) { return event.time <= end; });
    if (first == events.begin() && last == events.end()) {
        return;
    }
    const auto ghosts = [&](auto edge, Event::Kind kind, Nanoseconds time) {
        std::vector<Event> innermost_first;
        PathId open = edge == events.begin() ? model::kEmptyPath : edge[-1].path_after(paths);
        for (; open != model::kEmptyPath; open = item(paths, open).parent) {
            innermost_first.push_back({.time = time, .kind = kind, .ghost = true, .path = open});
        }
        return innermost_first;
    };
    std::vector<Event> kept = ghosts(first, Event::Kind::Enter, begin);
    std::reverse(kept.begin(), kept.end());
    kept.insert(kept.end(), first, last);
    const std::vector<Event> exits = ghosts(last, Event::Kind::Exit, end);
    kept.insert(kept.end(), exits.begin(), exits.end());
    events = std::move(kept);
}

bool is_selected(const Selection& selection, const Interval& interval) {
    return !selection.by_label() ||
           (interval.step && selection.has_label(interval.phase.value_or(""), *interval.step));
}

NothingTraced no_trace_in(const analysis::Run& run) {
    const bool running = run.listing().running;
    if (has_trace(run) && !running) {
        return NothingTraced{run.path().string() + ": its trace has no file that can be read"};
    }
    return NothingTraced{run.path().string() + ": it has no trace" + (running ? " so far" : "") +
                         "; record one with: stepprof run --trace -- CMD..."};
}

} // namespace

bool has_trace(const analysis::Run& run) {
    return analysis::list_folder(run.path(), model::kTraceFolder).has_value();
}

Trace::Trace(const analysis::Run& run, Query query, const analysis::OnDamage& on_damage)
    : Trace{run, std::move(query), on_damage, {}} {}

// The run was listed first, and an interval's trace is published before its file. So each interval
// that has a label here has its trace too.
Trace::Trace(const analysis::Run& run, Query query, const analysis::OnDamage& on_damage,
             Pieces found)
    : query_{std::move(query)}, running_{run.listing().running},
      files_{run, on_damage, [&found](std::size_t file, const model::TraceIndex& index) {
                 for (const model::Segment& segment : index.segments) {
                     found[segment.key].push_back({file, segment});
                 }
             }} {
    if (files_.empty()) {
        throw no_trace_in(run);
    }
    for (const auto& [key, pieces] : found) {
        for (const Piece& piece : pieces) {
            offsets_.add(files_.header(piece.file));
            ranks_ = std::max(ranks_, files_.header(piece.file).ranks);
        }
    }
    IntervalLabels labels;
    std::map<std::string, std::set<Rank>> warned;
    std::ignore = run.for_each(model::Series::Interval, [&](const model::Snapshot& snapshot) {
        labels.add(snapshot);
        offsets_.add(snapshot.header);
        for (const model::Note& note : snapshot.notes) {
            if (note.kind == model::NoteKind::Warning &&
                (note.value.starts_with("the trace ") ||
                 note.value.find(" not traced") != std::string::npos)) {
                warned[note.value].insert(note.owner.rank);
            }
        }
    });
    for (const auto& [text, ranks] : warned) {
        warnings_.push_back((ranks_ > 1 ? analysis::describe_ranks(ranks) + ": " : "") +
                            printable(text));
    }
    std::transform(paths().begin(), paths().end(), std::back_inserter(routines_), routine_of);

    select(found, labels);
    take_census(found, on_damage);
    for (auto& [key, pieces] : found) {
        if (!pieces.empty()) {
            std::string node = model::node_of(files_.header(pieces.front().file).collector);
            threads_.push_back({key, std::move(node), std::move(pieces)});
        }
    }
    if (threads_.empty()) {
        throw NothingTraced{
            run.path().string() +
            ": nothing in its trace matches the selected phase, steps, ranks and window"};
    }
}

void Trace::select(Pieces& found, const IntervalLabels& labels) {
    const auto& [from, to] = query_.window;
    std::map<Interval, std::int32_t> ids;
    for (auto& [key, pieces] : found) {
        std::vector<Piece> kept;
        for (Piece& piece : pieces) {
            const Nanoseconds offset = offset_of(piece);
            piece.begin = std::max(piece.segment.begin - offset, from);
            piece.end = std::min(piece.segment.end - offset, to);
            const Interval interval = labels.of(key.owner, piece.segment.interval);
            if (piece.begin <= piece.end && query_.selection.has_rank(key.owner.rank) &&
                is_selected(query_.selection, interval)) {
                const auto [id, is_new] =
                    ids.try_emplace(interval, static_cast<std::int32_t>(intervals_.size()));
                if (is_new) {
                    intervals_.push_back(interval);
                }
                piece.interval = id->second;
                kept.push_back(piece);
            }
        }
        // The files are in the order of their indexes.
        std::stable_sort(kept.begin(), kept.end(), [](const Piece& left, const Piece& right) {
            return std::tie(left.begin, left.file, left.segment.sequence) <
                   std::tie(right.begin, right.file, right.segment.sequence);
        });
        pieces = std::move(kept);
    }
}

void Trace::take_census(Pieces& selected, const analysis::OnDamage& on_damage) {
    std::vector<const Piece*> by_time;
    std::map<Rank, Range> traced;
    for (const auto& [key, pieces] : selected) {
        for (const Piece& piece : pieces) {
            by_time.push_back(&piece);
            Range& span =
                traced.try_emplace(key.owner.rank, Range{piece.begin, piece.end}).first->second;
            span = {std::min(span.first, piece.begin), std::max(span.last, piece.end)};
        }
    }
    std::stable_sort(by_time.begin(), by_time.end(), [](const Piece* left, const Piece* right) {
        return left->begin < right->begin;
    });

    census_ = Census{std::move(traced)};
    std::set<std::pair<std::size_t, std::int64_t>> damaged;
    std::set<std::string> problems;
    for (const Piece* piece : by_time) {
        try {
            for (const Event& event : read(*piece)) {
                census_.add(piece->segment.key.owner.rank, event);
            }
        } catch (const Error& error) {
            if (problems.insert(error.what()).second) {
                on_damage(error.what());
            }
            damaged.emplace(piece->file, piece->segment.first_event);
        }
    }
    census_.settle();
    for (auto& [key, pieces] : selected) {
        std::erase_if(pieces, [&damaged](const Piece& piece) {
            return damaged.contains({piece.file, piece.segment.first_event});
        });
    }
}

Nanoseconds Trace::offset_of(const Piece& piece) const {
    return offsets_.of(files_.header(piece.file).collector);
}

Nanoseconds Trace::begin() const {
    Nanoseconds earliest = Range{}.last;
    for (const Thread& thread : threads_) {
        earliest = std::min(earliest, thread.pieces.front().begin);
    }
    return earliest;
}

std::vector<Event> Trace::read(const Piece& piece) const {
    std::vector<Event> events = files_.read(piece.file, piece.segment, offset_of(piece));
    clip(events, piece.begin, piece.end, paths());
    return events;
}

} // namespace stepprof::trace
