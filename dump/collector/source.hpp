#pragma once

#include "dump/collector/actuator_panel.hpp"
#include "dump/collector/ledger.hpp"
#include "dump/collector/sampler.hpp"
#include "dump/collector/switchboard.hpp"
#include "dump/collector/trace_source.hpp"

#include <functional>
#include <optional>

namespace stepprof::collector {

/// Each series of a process, added up as far as it goes.
struct Totals {
    std::optional<Slice> intervals;
    std::optional<Slice> ticks;

    std::optional<Slice>& of(model::Series series) {
        return series == model::Series::Tick ? ticks : intervals;
    }
};

/// Where the traces of a node's processes wait to be put in files.
struct TraceQueue {
    /// How far the disk is behind. Slightly, the rings are left to fill, and the threads to wait.
    /// Hopelessly, events are dropped.
    enum class Lag { None, Slight, Hopeless };

    std::vector<TracePiece> pieces;
    Lag lag = Lag::None;
};

/// One application process, as its collector sees it. It reads the process's cuts and groups their
/// slices into intervals and ticks. Damage to the arena ends the source, with a warning.
class Source {
public:
    /// Takes a finished interval or tick.
    using Deliver = std::function<void(model::Series series, Slice slice)>;

    /// `process` describes the process as far as it does not itself, and its `begin` is where its
    /// start lies in the run. `every` is the period of the ticks, or 0. `published` is what earlier
    /// collectors have made of the process; this one carries on from there.
    Source(const arena::View& view, const arena::Identity& identity, model::Process process,
           Dictionary& dictionary, Nanoseconds every, Deliver deliver, Totals published = {});

    /// If the kernel refuses, the process is told why when it asks.
    void start_sampling(Sampler& sampler, std::int64_t rate);

    void start_tracing(const arena::TracePlan& plan, const model::PathTable& paths,
                       TraceQueue& queue);

    /// Reads the cuts that the process has made, and answers its question if it has one.
    void catch_up();

    /// The same, and then makes and reads a cut of its own.
    void cut_now();

    model::Answer obey(const model::Request& request);
    void decide(const model::Decision& decision);

    /// Obeys the requests to enable and disable that came before the process did, with one cut.
    void replay(const std::vector<model::Request>& switches);

    /// Reads all that is left of a process that has died, or has been replaced by exec().
    void close(model::Ending ending);

    void add_warning(const std::string& text) { description_.add_warning(text); }

    /// The warnings that the process has given since the last call.
    std::vector<std::string> take_new_warnings();

    [[nodiscard]] bool has_ended() const { return ended_; }

    /// The warning, if damage has ended the source.
    [[nodiscard]] const std::optional<std::string>& damage() const { return damage_; }

    /// What the process is to be told as it ends: of damage, or of what its trace lacks.
    [[nodiscard]] std::optional<std::string> last_word() const {
        return damage_ || !trace_ ? damage_ : trace_->trouble();
    }

    [[nodiscard]] const Description& description() const { return description_; }

    /// Makes the cut of a tick or of a window's edge, or looks for a dump, if that is due. Returns
    /// how long it is until the next of them, or `longest` if that is less.
    Nanoseconds keep_appointments(Nanoseconds longest);

    /// The first index of a series that has not been delivered.
    [[nodiscard]] std::int64_t next_index(model::Series series) const {
        return (series == model::Series::Tick ? ticks_ : intervals_).next;
    }

    /// The unfinished interval, up to the latest cut.
    [[nodiscard]] Slice open_interval() const;

private:
    struct Progress {
        explicit Progress(std::optional<Slice> so_far);

        /// Throws Corrupt.
        void add(Slice slice, bool kept = true);

        std::int64_t next = 0;
        bool over = false;
        std::optional<Slice> pending;
        /// What was published before, of the threads that have not been read since.
        std::optional<Slice> published;
    };

    template <class Work>
    void guarded(Work&& work) {
        try {
            if (!ended_) {
                std::forward<Work>(work)();
            }
        } catch (const arena::Corrupt& damage) {
            give_up(damage);
        }
    }
    void give_up(const arena::Corrupt& damage);
    [[nodiscard]] std::int64_t current_interval() const {
        return std::max(intervals_.next, first_interval_);
    }
    [[nodiscard]] std::optional<Nanoseconds> until_timed_cut() const;
    void answer();
    void add_hits(Slice& slice, Nanoseconds until);
    void add_trace(const arena::Cut& cut, bool repeated);
    Nanoseconds tend_trace(Nanoseconds longest);
    void switch_over(const model::Request& request, model::Answer& answer);
    Nanoseconds tend_controls(Nanoseconds longest);
    bool keeps(const Slice& slice, bool taking_over);
    void expect_dump();
    void read_cuts(bool alive);
    void apply(const arena::Cut& cut);
    void end_all(model::Ending ending, std::int64_t interval, Nanoseconds time);
    void finish(model::Series series, std::int64_t index, model::Ending ending);

    arena::View view_;
    arena::Clock clock_;
    Description description_;
    Regions regions_;
    Ledger ledger_;
    Switchboard switches_{view_, description_, regions_};
    ActuatorPanel actuators_{view_, description_};
    bool undecided_ = false;
    Nanoseconds every_;
    Deliver deliver_;
    std::int64_t first_interval_;
    bool resumed_;
    arena::Epoch latest_read_ = 0;
    // On the process's clock:
    Nanoseconds latest_dump_ = 0;
    Nanoseconds dump_period_ = 0;
    std::optional<Nanoseconds> next_look_;
    Sampler* sampler_ = nullptr;
    std::shared_ptr<SampledProcess> sampled_;
    int sampling_error_ = 0;
    bool told_of_loss_ = false;
    std::unique_ptr<TraceSource> trace_;
    TraceQueue* trace_queue_ = nullptr;
    Progress intervals_;
    Progress ticks_;
    model::Ending death_ = model::Ending::Death;
    std::optional<std::string> damage_;
    bool ended_;
};

} // namespace stepprof::collector
