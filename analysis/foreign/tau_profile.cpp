#include "analysis/foreign/tau_profile.hpp"

#include "analysis/foreign/import_builder.hpp"
#include "analysis/foreign/tau_names.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/tau_metrics.hpp"

#include <algorithm>
#include <set>

namespace stepprof::foreign {
namespace {

using Timer = TauProfile::Timer;

bool is_among(std::string_view word, std::initializer_list<std::string_view> words) {
    return std::find(words.begin(), words.end(), word) != words.end();
}

/// These differ between any two runs, or have a field of their own.
bool is_worth_keeping(std::string_view key) {
    return !is_among(key, {"Metric Name", "Command Line", "Hostname", "CPU Type", "pid", "tid",
                           "Timestamp", "Starting Timestamp", "Ending Timestamp", "Local Time",
                           "UTC Time", kTauNamesKey, kTauCallsKey});
}

class TauConverter {
public:
    explicit TauConverter(const TauProfile& profile)
        : profile_{profile}, exported_{has(kTauNamesKey)}, names_{profile.names, exported_},
          builder_{counters(), {!has(kTauCallsKey), profile.time.has_value(), false}} {}

    model::Snapshot convert() && {
        const bool tree =
            names_.has_call_paths() &&
            std::all_of(profile_.threads.begin(), profile_.threads.end(),
                        [this](const auto& thread) { return has_whole_paths(thread.second); });
        for (const auto& [key, thread] : profile_.threads) {
            describe(key, thread);
            tree ? add_tree(key, thread) : add_flat(key, thread);
            for (auto [name, event] : thread.events) {
                event.key = key;
                event.name = exported_ ? unescape_tau_name(name) : name;
                builder_.add_value(std::move(event));
            }
        }
        if (names_.has_call_paths() && !tree) {
            builder_.warn("its call paths hold only their last frames, so the profile is flat; "
                          "a higher TAU_CALLPATH_DEPTH gives a tree");
        }
        if (names_.has_repeats()) {
            builder_.warn("its samples, call sites and parameter rows repeat the timers' time, and "
                          "are left out");
        }
        if (names_.has_throttled()) {
            builder_.warn(
                "TAU throttled some of its timers, whose calls and times are therefore too low");
        }
        if (profile_.had_negatives) {
            builder_.warn("it has negative figures, which count as 0");
        }
        return std::move(builder_).finish();
    }

private:
    [[nodiscard]] bool has(std::string_view key) const {
        return !profile_.threads.empty() &&
               profile_.threads.begin()->second.metadata.contains(std::string{key});
    }

    [[nodiscard]] std::vector<std::string> counters() const {
        std::vector<std::string> names = profile_.metrics;
        if (profile_.time) {
            names.erase(names.begin() + static_cast<std::ptrdiff_t>(*profile_.time));
        }
        return names;
    }

    /// A path that is cut short shows where a row has callees that no row continues it with.
    [[nodiscard]] bool has_whole_paths(const TauProfile::Thread& thread) const {
        std::set<TauNames::Frames> present;
        std::set<TauNames::Frames> continued;
        for (const auto& [name, timer] : thread.timers) {
            if (const TauNames::Frames& frames = names_.frames(name); !frames.empty()) {
                present.insert(frames);
                continued.emplace(frames.begin(), frames.end() - 1);
            }
        }
        return std::all_of(thread.timers.begin(), thread.timers.end(), [&](const auto& entry) {
            const TauNames::Frames& frames = names_.frames(entry.first);
            return frames.empty() ||
                   ((frames.size() == 1 || present.contains({frames.begin(), frames.end() - 1})) &&
                    (frames.size() == 1 || !entry.second.has_callees ||
                     continued.contains(frames)));
        });
    }

    /// A timer's own figures or those of its callees, with no path yet.
    [[nodiscard]] model::Sample sample_of(const model::ThreadKey& key, const Timer& timer,
                                          bool callees) const {
        model::Sample sample;
        sample.key = key;
        sample.calls = callees ? 0 : timer.calls;
        for (std::size_t metric = 0; metric < profile_.metrics.size(); ++metric) {
            std::int64_t figure = model::kNotMeasured;
            if (metric < timer.figures.size() && timer.figures[metric]) {
                const auto [exclusive, inclusive] = timer.figures[metric].value();
                figure = callees ? std::max<std::int64_t>(0, inclusive - exclusive) : exclusive;
            }
            if (metric == profile_.time) {
                sample.exclusive = std::max<std::int64_t>(0, figure);
            } else {
                sample.counts.push_back(figure);
            }
        }
        return sample;
    }

    model::PathId path_of(const TauNames::Frames& frames) {
        if (frames.size() > model::kDeepestPath) {
            throw Error{"a path is impossibly deep"};
        }
        model::PathId path = model::kEmptyPath;
        for (const std::size_t frame : frames) {
            if (auto region = names_.region(frame)) {
                region->parent = path;
                path = builder_.intern(std::move(*region));
            }
        }
        return path;
    }

    void add_flat(const model::ThreadKey& key, const TauProfile::Thread& thread) {
        for (const auto& [name, timer] : thread.timers) {
            if (names_.frames(name).size() == 1) {
                model::Sample own = sample_of(key, timer, false);
                model::Sample callees = sample_of(key, timer, true);
                own.path = callees.path = path_of(names_.frames(name));
                builder_.add_sample(std::move(own));
                builder_.add_callees(std::move(callees));
            }
        }
    }

    /// A region's flat row holds all its calls. What its call paths leave is its outermost calls.
    void add_tree(const model::ThreadKey& key, const TauProfile::Thread& thread) {
        std::map<std::size_t, model::Sample> outermost;
        for (const auto& [name, timer] : thread.timers) {
            if (names_.frames(name).size() == 1) {
                outermost[names_.frames(name).front()] = sample_of(key, timer, false);
            }
        }
        std::set<std::size_t> called;
        for (const auto& [name, timer] : thread.timers) {
            if (const TauNames::Frames& frames = names_.frames(name); frames.size() > 1) {
                model::Sample sample = sample_of(key, timer, false);
                sample.path = path_of(frames);
                if (const auto flat = outermost.find(frames.back()); flat != outermost.end()) {
                    take_from(flat->second, sample);
                }
                called.insert(frames.back());
                builder_.add_sample(std::move(sample));
            }
        }
        for (auto& [frame, sample] : outermost) {
            // TAU rounds its figures, so a little time may be left of a region with no calls left.
            if (sample.calls > 0 || !called.contains(frame) ||
                (exported_ && sample.exclusive > 0)) {
                sample.path = path_of({frame});
                builder_.add_sample(std::move(sample));
            }
        }
    }

    static void take_from(model::Sample& whole, const model::Sample& part) {
        const auto less = [](std::int64_t from, std::int64_t taken) {
            const bool measured = from != model::kNotMeasured && taken != model::kNotMeasured;
            return measured ? std::max<std::int64_t>(0, from - taken) : model::kNotMeasured;
        };
        whole.calls = less(whole.calls, part.calls);
        whole.exclusive = less(whole.exclusive, part.exclusive);
        std::transform(whole.counts.begin(), whole.counts.end(), part.counts.begin(),
                       whole.counts.begin(), less);
    }

    void describe(const model::ThreadKey& key, const TauProfile::Thread& thread) {
        model::Process& process = builder_.process_of(key);
        for (const auto& [field, name] : {std::pair{&process.command, "Command Line"},
                                          {&process.host, "Hostname"},
                                          {&process.cpu, "CPU Type"}}) {
            if (const auto found = thread.metadata.find(name); found != thread.metadata.end()) {
                *field = trimmed(found->second);
            }
        }
        for (const auto& [name, value] : thread.metadata) {
            if (key == profile_.threads.begin()->first && is_worth_keeping(name)) {
                builder_.add_metadata(key.owner, name, value);
            }
        }
    }

    const TauProfile& profile_;
    bool exported_;
    TauNames names_;
    ImportBuilder builder_;
};

} // namespace

std::size_t TauProfile::metric(const std::string& name) {
    constexpr std::size_t most_metrics = 256;
    const auto position =
        static_cast<std::size_t>(std::find(metrics.begin(), metrics.end(), name) - metrics.begin());
    if (position == most_metrics) {
        throw Error{"it has impossibly many metrics"};
    }
    if (position == metrics.size()) {
        metrics.push_back(name);
        time = !time && is_tau_wall_clock(name) ? position : time;
    }
    return position;
}

void TauProfile::add(Thread& thread, const std::string& timer, std::size_t metric,
                     long double calls, long double callees, long double exclusive,
                     long double inclusive) {
    const auto figure = [this](long double number) {
        const std::int64_t whole = to_figure(number);
        had_negatives |= whole < 0;
        return std::max<std::int64_t>(0, whole);
    };
    const long double unit = metric == time ? kMicrosecond : 1;
    const Figures added{figure(exclusive * unit), figure(inclusive * unit)};
    const std::int64_t added_calls = figure(calls);

    Timer& row = thread.timers[names.try_emplace(timer, names.size()).first->second];
    // Each metric repeats the calls. Two timers of one name, as a library that is loaded twice
    // makes, are added up.
    const bool counts_calls = std::none_of(
        row.figures.begin(),
        row.figures.begin() + static_cast<std::ptrdiff_t>(std::min(metric, row.figures.size())),
        [](const auto& earlier) { return earlier.has_value(); });
    row.figures.resize(std::max(row.figures.size(), metric + 1));
    const Figures before = row.figures[metric].value_or(Figures{});
    row.figures[metric] = {to_figure(static_cast<long double>(before.exclusive + added.exclusive)),
                           to_figure(static_cast<long double>(before.inclusive + added.inclusive))};
    row.calls = to_figure(static_cast<long double>(row.calls + (counts_calls ? added_calls : 0)));
    row.has_callees |= callees > 0;
}

model::Value tau_event(std::string name, long double count, double max, double min, double mean) {
    model::Value value;
    value.name = std::move(name);
    value.count = to_figure(count);
    value.sum = mean * static_cast<double>(value.count);
    value.min = min;
    value.max = max;
    value.last = std::numeric_limits<double>::quiet_NaN();
    return value;
}

model::Snapshot to_snapshot(const TauProfile& profile) {
    return TauConverter{profile}.convert();
}

} // namespace stepprof::foreign
