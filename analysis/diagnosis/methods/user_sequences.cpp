// The user's expectations that one region soon follows another, which only a trace can test.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/region_pattern.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

/// On one thread. A run of ends with no follower between them counts once, from the first.
struct Succession {
    std::optional<Nanoseconds> since; ///< When the first region has ended, until the other begins.
    std::int64_t times = 0;
    std::int64_t late = 0;
    bool never = false; ///< Once, nothing has followed at all.
    Time excess = 0;
    Nanoseconds longest = 0;
    Nanoseconds longest_at = 0;
    PathId path = model::kEmptyPath; ///< In the trace, at the longest.

    void close(Nanoseconds now, PathId where, Nanoseconds limit) {
        const Nanoseconds began = since.value_or(now);
        ++times;
        late += now - began > limit ? 1 : 0;
        excess += static_cast<Time>(std::max<Nanoseconds>(0, now - began - limit));
        if (now - began > longest) {
            longest = now - began;
            longest_at = began;
            path = where;
        }
        since.reset();
    }
};

std::vector<Succession> successions_in(const trace::Trace& trace,
                                       const SequenceExpectation& expected) {
    using Kind = trace::Event::Kind;
    std::vector<bool> is_first(trace.paths().size());
    std::vector<bool> is_next(trace.paths().size());
    for (PathId path = 0; path < std::ssize(trace.paths()); ++path) {
        at_path(is_first, path) = matches_region(expected.first, trace.paths(), path);
        at_path(is_next, path) = matches_region(expected.region, trace.paths(), path);
    }
    std::vector<Succession> threads(trace.threads().size());
    std::vector<PathId> ended(threads.size());
    merge(trace, [&](const trace::Event& event, const trace::Links& /*links*/) {
        Succession& thread = trace::item(threads, event.thread);
        if (event.kind == Kind::Enter && !event.ghost && thread.since &&
            at_path(is_next, event.path)) {
            thread.close(event.time, event.path, expected.limit);
        } else if (event.kind == Kind::Exit && !event.ghost && !thread.since &&
                   at_path(is_first, event.path)) {
            thread.since = event.time;
            trace::item(ended, event.thread) = event.path;
        } else if (event.kind == Kind::Pause) {
            // The follower may have come just after the trace has ended, but then too late.
            if (event.time - thread.since.value_or(event.time) > expected.limit) {
                thread.close(event.time, trace::item(ended, event.thread), expected.limit);
                thread.never = true;
            }
            thread.since.reset();
        }
    });
    return threads;
}

std::vector<Succession>::const_iterator worst_thread(const std::vector<Succession>& threads) {
    return std::max_element(
        threads.begin(), threads.end(),
        [](const auto& left, const auto& right) { return left.excess < right.excess; });
}

Account sequence_account(const SequenceExpectation& expected, const Case& known) {
    Account account;
    if (known.trace() == nullptr ||
        gap_without_regions({expected.first, expected.region}, expected.origin, known.totals())) {
        return account;
    }
    const trace::Trace& trace = *known.trace();
    const std::vector<Succession> threads = successions_in(trace, expected);
    std::map<ThreadKey, double> weights;
    for (std::size_t i = 0; i < threads.size(); ++i) {
        weights[trace.threads()[i].key] = threads[i].excess;
    }
    if (const auto worst = worst_thread(threads); worst != threads.end()) {
        const auto path = known.totals().find(model::names_along(trace.paths(), worst->path));
        account.charge({path.value_or(model::kEmptyPath), {}, false, worst->excess}, weights);
    }
    return account;
}

void describe_sequence(const SequenceExpectation& expected, const Suspect& suspect,
                       Finding& finding) {
    const trace::Trace& trace = *suspect.known.trace();
    const std::vector<Succession> threads = successions_in(trace, expected);
    const auto worst = worst_thread(threads);
    const ThreadKey& key = trace::item(trace.threads(), worst - threads.begin()).key;
    finding.statement =
        fmt::format("{} should follow {} within {}, and on rank {} is late {} of {}.",
                    quote(expected.region), quote(expected.first), format_duration(expected.limit),
                    key.owner.rank, format_count(worst->late), counted(worst->times, "time"));
    finding.evidence.push_back(fmt::format(
        "The longest gap is {}, on thread {}, from {} into the run.",
        format_duration(worst->longest), key.thread, format_duration(worst->longest_at)));
    if (worst->never) {
        finding.evidence.emplace_back("At least once it has not followed by the end of the trace.");
    }
    finding.evidence.push_back("The expectation is from " + printable(expected.origin) + ".");
    finding.remedy = "Meeting that";
    finding.command = printable(shell_command(
        {"stepprof", "view", suspect.known.traced_run(), "--window",
         fmt::format("{}us:{}us",
                     std::max<Nanoseconds>(0, worst->longest_at - worst->longest) / kMicrosecond,
                     (worst->longest_at + 2 * worst->longest) / kMicrosecond + 1),
         "-o", "gap.html"}));
}

std::optional<Gap> gap_in_sequence(const SequenceExpectation& expected, const Case& known,
                                   const Environment& environment) {
    if (known.trace() == nullptr) {
        return Gap{{}, "It takes a trace.", environment.way_to(Experiment::Kind::Trace)};
    }
    return gap_without_regions({expected.first, expected.region}, expected.origin, known.totals());
}

} // namespace

void add_user_sequences(Catalogue& catalogue) {
    for (const SequenceExpectation& expected : catalogue.knowledge().sequences) {
        catalogue.add(Detector{
            .fault = "unexpected-sequence",
            .method = "ExpectedSequence",
            .account = [&expected](const Case& known) { return sequence_account(expected, known); },
            .describe =
                [&expected](const Suspect& suspect, Finding& finding) {
                    describe_sequence(expected, suspect, finding);
                },
            .gap =
                [&expected](const Case& known, const Environment& environment) {
                    return gap_in_sequence(expected, known, environment);
                },
            .wants = [](const Case& /*known*/) { return Experiment::Kind::Trace; },
            .groups = false,
            .at_any_cost = true});
    }
}

} // namespace stepprof::diagnosis
