#include "utils/cli/following.hpp"

#include "analysis/run/run.hpp"
#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/selection.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

#include <utility>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;
using model::Series;

/// It polls, because on a shared file system inotify does not see other nodes' files.
constexpr Nanoseconds kPollPeriod = 50 * kMillisecond;

} // namespace

void Following::declare(Arguments& arguments) {
    arguments.option(
        "--timeout", "DURATION",
        "How long to wait for a node; for its ranks or its new collector, 10s by default",
        [this](const auto& word) {
            timeout_ = parse_duration(word);
            was_given_ = true;
        });
    arguments.option(
        "--start-timeout", "DURATION",
        "Give up if the run has not started by then; " +
            (start_timeout_ ? fmt::format("{}s", *start_timeout_ / kSecond) : "never") +
            " by default",
        [this](const auto& word) {
            start_timeout_ = parse_duration(word);
            was_given_ = true;
        });
}

analysis::Listing Following::follow(const fs::path& directory, std::optional<Series> series,
                                    analysis::OnDamage on_damage, Take take) {
    directory_ = directory;
    series_ = series;
    on_damage_ = std::move(on_damage);
    take_ = std::move(take);
    replaying_ = wait_for_start();
    std::optional<analysis::SnapshotReader> reader;
    analysis::Follower follower{timeout_};
    if (replaying_) {
        sequence_.emplace(on_damage_);
    }
    for (;;) {
        const Nanoseconds before = monotonic_now();
        // A collector makes a directory again that has been removed.
        analysis::Listing listing = fs::exists(directory)
                                        ? analysis::list_directory(directory)
                                        : analysis::Listing{.lost_collector = true};
        const Nanoseconds listing_time = monotonic_now() - before;
        if (!listing.repeats.empty()) {
            analysis::reject_repeats(directory, listing);
        }
        if (!reader) {
            reader.emplace(listing.run_id, on_damage_);
            for (const model::SnapshotFile& file : listing.files) {
                first_news_ = file.name.series == series_ ? file.name.index : first_news_;
            }
        }
        take_new_files(listing, *reader, follower);
        const bool over = is_over(listing);
        pass_ready(follower, over);
        if (over) {
            reader->check_ends(listing, series_.value_or(Series::Interval));
            return listing;
        }
        tell_of_wait(follower);
        nap(std::max(kPollPeriod, 10 * listing_time));
    }
}

bool Following::wait_for_start() const {
    const Nanoseconds began = monotonic_now();
    bool told = false;
    for (bool first_look = true;; first_look = false, nap(kPollPeriod)) {
        if (fs::exists(directory_)) {
            const analysis::Listing listing = analysis::list_directory(directory_);
            if (listing.claimed || !listing.repeats.empty()) {
                return first_look && !listing.running;
            }
        }
        const Nanoseconds waited = monotonic_now() - began;
        if (start_timeout_ && waited >= *start_timeout_) {
            throw Error{fmt::format("{}: no run has started there within {}", directory_.string(),
                                    format_duration(*start_timeout_))};
        }
        if (waited > kSecond && !std::exchange(told, true)) {
            tell("waiting for a run to start in " + directory_.string());
        }
    }
}

/// A program replaces a collector that has died, but only at its next dump.
bool Following::is_over(const analysis::Listing& listing) {
    if (listing.running) {
        lost_since_.reset();
        return false;
    }
    if (!listing.lost_collector || replaying_) {
        return true;
    }
    if (!lost_since_) {
        lost_since_ = monotonic_now();
        tell("the collector has gone; waiting " + format_duration(timeout_) + " for another");
    }
    if (monotonic_now() - *lost_since_ < timeout_) {
        return false;
    }
    tell("none has come; a program that still runs starts one at its next dump or exit");
    return true;
}

void Following::take_new_files(const analysis::Listing& listing, analysis::SnapshotReader& reader,
                               analysis::Follower& follower) {
    std::int64_t latest_index = -1;
    for (const model::SnapshotFile& file : listing.files) {
        const Series series = file.name.series;
        if (series == Series::Open || series != series_.value_or(series) ||
            !seen_.insert(file.path.filename()).second) {
            continue;
        }
        // Passing on what is ready between indices keeps one period in memory, not the whole run.
        if (std::exchange(latest_index, file.name.index) != file.name.index) {
            pass_ready(follower, false);
        }
        auto snapshot = reader.read(file);
        if (!snapshot) {
            continue;
        }
        if (snapshot->reduction() != Reduction::None && !std::exchange(told_of_reduction_, true)) {
            tell(fmt::format("{} is reduced to {}: totals are exact, and {}", directory_.string(),
                             model::word_for(snapshot->reduction()),
                             snapshot->reduction() == Reduction::Nodes
                                 ? "no rank has figures of its own"
                                 : "a rank's figures are its class's mean"));
        }
        series_ = series_.value_or(snapshot->header.every > 0 ? Series::Tick : Series::Interval);
        if (series == series_ && sequence_) {
            sequence_->admit(listing, file, *snapshot);
        }
        if (series == series_ && !snapshot->processes.empty() &&
            !follower.add(file.path, std::move(*snapshot), monotonic_now())) {
            tell(file.path.string() + " came too late to be shown here; stepprof report has it");
        }
    }
}

void Following::pass_ready(analysis::Follower& follower, bool run_is_over) {
    while (const auto period = follower.next(monotonic_now(), run_is_over)) {
        if (period->absent_since && !sequence_) {
            report_gap(*period, run_is_over);
        }
        if (period->first_index() < period->index && period->series == Series::Interval) {
            tell(fmt::format("interval {} also holds those from {} on", period->index,
                             period->first_index()));
        }
        take_(*period);
    }
}

/// Ranks that never dump hold up every interval, so the same ones are named only once.
void Following::tell_of_wait(const analysis::Follower& follower) {
    const auto wait = follower.wait();
    if (wait && monotonic_now() - wait->since > kSecond &&
        std::exchange(awaited_, wait->ranks) != wait->ranks) {
        tell(fmt::format("{} {} is waiting for {} {}",
                         model::word_for(series_.value_or(Series::Interval)), wait->index,
                         wait->ranks.size() == 1 ? "rank" : "ranks", format_ranks(wait->ranks)));
    }
}

void Following::report_gap(const analysis::Period& period, bool run_is_over) const {
    const std::string gap =
        fmt::format("{}: {} {} is missing", directory_.string(), model::word_for(period.series),
                    period.absent_since.value_or(0));
    run_is_over ? on_damage_(gap) : tell(gap + "; going on without it");
}

} // namespace stepprof::cli
