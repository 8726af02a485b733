#pragma once

// Following a run directory while its files appear.

#include "analysis/run/follower.hpp"
#include "analysis/run/sequence.hpp"
#include "utils/cli/command.hpp"

#include <set>

namespace stepprof::cli {

/// --timeout and --start-timeout
class Following {
public:
    using Take = std::function<void(const analysis::Period&)>;

    /// Without a `start_timeout` it waits for ever, unless the user gives one.
    explicit Following(std::optional<Nanoseconds> start_timeout = {})
        : start_timeout_{start_timeout} {}

    void declare(Arguments& arguments);
    [[nodiscard]] bool was_given() const { return was_given_; }

    /// Gives each period to `take`, once and in order, until the run is over, and returns the last
    /// listing. Without a `series` it follows the ticks, if the run has them. Call it once.
    analysis::Listing follow(const std::filesystem::path& directory,
                             std::optional<model::Series> series, analysis::OnDamage on_damage,
                             Take take);

    /// Whether the run had already ended when it was first looked at.
    [[nodiscard]] bool is_replay() const { return replaying_; }

    /// Whether a later period was there already when a live run was first looked at.
    [[nodiscard]] bool is_old_news(const analysis::Period& period) const {
        return !replaying_ && period.index < first_news_.value_or(0);
    }

    [[nodiscard]] Nanoseconds timeout() const { return timeout_; }

private:
    /// Returns whether the run had already ended.
    [[nodiscard]] bool wait_for_start() const;
    bool is_over(const analysis::Listing& listing);
    void take_new_files(const analysis::Listing& listing, analysis::SnapshotReader& reader,
                        analysis::Follower& follower);
    void pass_ready(analysis::Follower& follower, bool run_is_over);
    void tell_of_wait(const analysis::Follower& follower);
    void report_gap(const analysis::Period& period, bool run_is_over) const;

    Nanoseconds timeout_ = 10 * kSecond;
    std::optional<Nanoseconds> start_timeout_;
    bool was_given_ = false;
    std::filesystem::path directory_;
    std::optional<model::Series> series_;
    analysis::OnDamage on_damage_;
    Take take_;
    std::optional<analysis::Sequence> sequence_; ///< For a replay, whose files come in order.
    std::set<std::string> seen_;
    std::vector<Rank> awaited_;
    std::optional<Nanoseconds> lost_since_;
    std::optional<std::int64_t> first_news_;
    bool replaying_ = false;
    bool told_of_reduction_ = false;
};

} // namespace stepprof::cli
