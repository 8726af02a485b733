#include "analysis/render/documents.hpp"
#include "analysis/render/tables.hpp"
#include "analysis/run/sequence.hpp"
#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/shared_options.hpp"

#include <fmt/format.h>

#include <set>
#include <utility>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;
using model::Series;

/// It polls, because on a shared file system inotify does not see other nodes' files.
constexpr Nanoseconds kPollPeriod = 50 * kMillisecond;

/// Someone who starts a job again under the same name expects to see the new run, which is not
/// here.
void tell_of_replay(const fs::path& directory) {
    const std::string name = (directory / "").parent_path();
    std::string latest;
    for (int attempt = 1; holds_a_run(fmt::format("{}.{}", name, attempt)); ++attempt) {
        latest = fmt::format("; the latest of that name is {}.{}", name, attempt);
    }
    tell(fmt::format("the run in {} has already ended{}", name, latest));
}

class Watch final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("RUN", "A run directory, which need not exist yet", paths_, 1);
        arguments.option("--exec", "CMD",
                         "Give each interval's JSON to this shell command, on its input",
                         [this](const auto& word) { script_ = word; });
        arguments.option(
            "--by", "SERIES", "interval or tick; by default ticks, if the run has them",
            [this](const auto& word) {
                series_ = choose(word, {"interval", "tick"}) == 0 ? Series::Interval : Series::Tick;
            });
        arguments.option("--timeout", "DURATION",
                         "How long to wait for missing ranks or a new collector; 10s by default",
                         [this](const auto& word) { timeout_ = parse_duration(word); });
        arguments.option("--start-timeout", "DURATION",
                         "Give up if the run has not started by then",
                         [this](const auto& word) { start_timeout_ = parse_duration(word); });
        output_.declare(arguments);
        input_.declare(arguments);
    }

    int run() override {
        const fs::path directory = paths_.front();
        if (analysis::Run::is_foreign(directory)) {
            analysis::Period whole;
            whole.files = {directory};
            whole.missing_ranks =
                input_
                    .survey(directory, [&](const auto& snapshot) { whole.snapshots = {snapshot}; })
                    .missing_ranks;
            show(whole);
            return kSuccess;
        }
        replaying_ = wait_for_start(directory);
        std::optional<analysis::SnapshotReader> reader;
        analysis::Follower follower{timeout_};
        if (replaying_) {
            sequence_.emplace(input_.on_damage());
        }
        for (;;) {
            const Nanoseconds before = monotonic_now();
            // A collector makes a directory again that has been removed.
            const analysis::Listing listing = fs::exists(directory)
                                                  ? analysis::list_directory(directory)
                                                  : analysis::Listing{.lost_collector = true};
            const Nanoseconds listing_time = monotonic_now() - before;
            if (!listing.repeats.empty()) {
                analysis::reject_repeats(directory, listing);
            }
            if (!reader) {
                reader.emplace(listing.run_id, input_.on_damage());
            }
            take_new_files(listing, *reader, follower);
            const bool over = is_over(listing);
            show_ready(follower, over);
            if (over) {
                reader->check_ends(listing, series_.value_or(Series::Interval));
                break;
            }
            tell_of_wait(follower);
            nap(std::max(kPollPeriod, 10 * listing_time));
        }
        if (shown_ == 0) {
            throw Error{directory.string() + ": the run has ended with nothing to show"};
        }
        return kSuccess;
    }

private:
    /// Returns whether the run had already ended.
    [[nodiscard]] bool wait_for_start(const fs::path& directory) const {
        const Nanoseconds began = monotonic_now();
        bool told = false;
        for (bool first_look = true;; first_look = false, nap(kPollPeriod)) {
            if (fs::exists(directory)) {
                const analysis::Listing listing = analysis::list_directory(directory);
                if (listing.claimed || !listing.repeats.empty()) {
                    return first_look && !listing.running;
                }
            }
            const Nanoseconds waited = monotonic_now() - began;
            if (start_timeout_ && waited >= *start_timeout_) {
                throw Error{fmt::format("{}: no run has started there within {}",
                                        directory.string(), format_duration(*start_timeout_))};
            }
            if (waited > kSecond && !std::exchange(told, true)) {
                tell("waiting for a run to start in " + directory.string());
            }
        }
    }

    /// A program replaces a collector that has died, but only at its next dump.
    bool is_over(const analysis::Listing& listing) {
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

    void take_new_files(const analysis::Listing& listing, analysis::SnapshotReader& reader,
                        analysis::Follower& follower) {
        std::int64_t latest_index = -1;
        for (const model::SnapshotFile& file : listing.files) {
            const Series series = file.name.series;
            if (series == Series::Open || series != series_.value_or(series) ||
                !seen_.insert(file.path.filename()).second) {
                continue;
            }
            // Showing what is ready between indices keeps one period in memory, not the whole run.
            if (std::exchange(latest_index, file.name.index) != file.name.index) {
                show_ready(follower, false);
            }
            auto snapshot = reader.read(file);
            if (!snapshot) {
                continue;
            }
            series_ =
                series_.value_or(snapshot->header.every > 0 ? Series::Tick : Series::Interval);
            if (series == series_ && sequence_) {
                sequence_->admit(listing, file, *snapshot);
            }
            if (series == series_ && !snapshot->processes.empty() &&
                !follower.add(file.path, std::move(*snapshot), monotonic_now())) {
                tell(file.path.string() +
                     " came too late to be shown here; stepprof report has it");
            }
        }
    }

    void show_ready(analysis::Follower& follower, bool run_is_over) {
        while (const auto period = follower.next(monotonic_now(), run_is_over)) {
            if (replaying_ && shown_ == 0) {
                tell_of_replay(paths_.front());
            }
            if (period->absent_since && !sequence_) {
                report_gap(*period, run_is_over);
            }
            if (period->first_index() < period->index && period->series == Series::Interval) {
                tell(fmt::format("interval {} also holds those from {} on", period->index,
                                 period->first_index()));
            }
            show(*period);
            ++shown_;
        }
    }

    /// Ranks that never dump hold up every interval, so the same ones are named only once.
    void tell_of_wait(const analysis::Follower& follower) {
        const auto wait = follower.wait();
        if (wait && monotonic_now() - wait->since > kSecond &&
            std::exchange(awaited_, wait->ranks) != wait->ranks) {
            tell(fmt::format("{} {} is waiting for {} {}",
                             model::word_for(series_.value_or(Series::Interval)), wait->index,
                             wait->ranks.size() == 1 ? "rank" : "ranks",
                             format_ranks(wait->ranks)));
        }
    }

    void report_gap(const analysis::Period& period, bool run_is_over) const {
        const std::string gap =
            fmt::format("{}: {} {} is missing", paths_.front(), model::word_for(period.series),
                        period.absent_since.value_or(0));
        run_is_over ? input_.on_damage()(gap) : tell(gap + "; going on without it");
    }

    void show(const analysis::Period& period) const {
        // A script's output is not mixed with ours unless a format was asked for.
        const bool printing = !script_ || output_.was_given();
        if (printing && output_.is_table()) {
            const render::Terminal screen = terminal();
            print(shown_ == 0 ? render::watch_heading(period.series, screen) : "");
            print(render::watch_line(period, profile(period, true), screen));
        }
        if (!script_ && output_.is_table()) {
            return;
        }
        const analysis::Profile tree = profile(period, false);
        const render::Document document = render::watch_document(period, tree);
        if (output_.format() == Output::Format::Csv) {
            print(shown_ == 0 ? document.csv_heading() : "");
            document.write_csv_rows(print);
        } else if (output_.format() == Output::Format::Json) {
            document.write_json(print);
        }
        if (script_) {
            std::string line;
            document.write_json([&line](std::string_view text) { line += text; });
            if (const int status = feed_to_shell(*script_, line); status != 0) {
                tell(fmt::format("--exec: the command ended with status {}", status));
            }
        }
    }

    static analysis::Profile profile(const analysis::Period& period, bool flat) {
        analysis::Query query;
        query.flat = flat;
        query.sampled = true;
        analysis::ProfileBuilder builder{query};
        for (const model::Snapshot& snapshot : period.snapshots) {
            builder.add(snapshot);
        }
        return std::move(builder).finish();
    }

    std::vector<std::string> paths_;
    std::optional<std::string> script_;
    std::optional<Series> series_;
    Nanoseconds timeout_ = 10 * kSecond;
    std::optional<Nanoseconds> start_timeout_;
    Output output_;
    Input input_;
    std::optional<analysis::Sequence> sequence_; ///< For a replay, whose files come in order.
    std::set<std::string> seen_;
    std::vector<Rank> awaited_;
    std::optional<Nanoseconds> lost_since_;
    bool replaying_ = false;
    std::int64_t shown_ = 0;
};

} // namespace

std::unique_ptr<Command> make_watch() {
    return std::make_unique<Watch>();
}

} // namespace stepprof::cli
