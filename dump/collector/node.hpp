#pragma once

#include "dump/arena/channel.hpp"
#include "dump/collector/announcer.hpp"
#include "dump/collector/batcher.hpp"
#include "dump/collector/history.hpp"
#include "dump/collector/publisher.hpp"
#include "dump/collector/reducer.hpp"

#include <map>
#include <memory>
#include <set>

namespace stepprof::collector {

/// The processes of one node and the files that they share: it decides what is cut, batched and
/// published when, and tells each process through its mailbox.
class Node {
public:
    explicit Node(arena::CollectorSettings settings);

    /// Throws an Error if the arena is not usable.
    model::ProcessKey attach(const arena::Identity& identity, const Descriptor& arena_file);

    [[nodiscard]] Source& source(model::ProcessKey key) { return *members_.at(key)->source; }

    /// Whether a process has ended and all of it is on disk.
    [[nodiscard]] bool is_published(model::ProcessKey key) const {
        return members_.at(key)->unfinished.empty();
    }
    void forget(model::ProcessKey key) { members_.erase(key); }

    /// Prints the process's new warnings on `stream`, once the other ranks have had time to agree.
    void relay_warnings(model::ProcessKey key, const Descriptor& stream);

    /// Does whatever is due, and returns how long it is until more will be.
    Nanoseconds advance();

    /// Becomes readable when advance() has something to do before that.
    [[nodiscard]] const Descriptor& signal() const { return publisher_.signal(); }

    /// The latest failure to write, until a write succeeds.
    [[nodiscard]] const std::optional<std::string>& failure() const { return failure_; }

    /// Nobody is waiting for the files any more.
    void wind_down() { publisher_.wind_down(); }

    /// Ends publishing. What has not been published by now is lost.
    void close(bool all_published);

private:
    struct Member {
        arena::Mapping memory;
        std::unique_ptr<Source> source;
        std::set<model::Series> unfinished; ///< Those whose end is not on disk.
        Totals released; ///< In case the run directory is lost, and for --reduce.

        [[nodiscard]] arena::Mailbox& mailbox() const {
            return memory.as<arena::Header>()->mailbox;
        }
    };

    Batcher& batcher(model::Series series) {
        return series == model::Series::Tick ? ticks_ : intervals_;
    }
    [[nodiscard]] model::Header header(model::Series series, std::int64_t index) const;

    void deliver(model::Series series, Slice slice);
    /// Whether the launcher has put ranks on this node that may be about to record.
    [[nodiscard]] bool expects_more_ranks() const;
    Nanoseconds announce_warnings(Nanoseconds now);
    void pass_on_news();
    void take_mail(const Mail& mail);
    void obey(const model::Request& request);
    void release_again(Member& member);
    void post_failure(std::string text);
    bool release(model::Series series, Nanoseconds now);
    void publish(model::Series series, Batch batch);
    void submit(model::Header file, std::vector<Slice> slices, Reducing reducing);
    void publish_open_interval();
    void publish_traces(std::size_t least_events);

    arena::CollectorSettings settings_;
    std::string cpu_;
    Dictionary dictionary_;
    Sampler sampler_{dictionary_};
    TraceQueue traces_;
    std::int64_t trace_files_ = 0;
    std::map<model::ProcessKey, std::unique_ptr<Member>> members_;
    History history_;
    std::set<Rank> ranks_seen_;
    Rank ranks_expected_ = 0;
    Nanoseconds latest_arrival_ = 0;
    ReductionPlan reduction_;
    ClockOffset clock_offset_;
    Batcher intervals_;
    Batcher ticks_;
    Nanoseconds next_heartbeat_;
    std::optional<std::string> failure_;
    // These hold for a process that comes later too, or comes back from a collector that has died.
    std::vector<model::Request> switches_;
    std::vector<model::Decision> decisions_;
    Announcer announcer_;
    Publisher publisher_;
};

} // namespace stepprof::collector
