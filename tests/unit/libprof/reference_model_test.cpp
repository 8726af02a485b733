// Random programs under a scripted clock, against a model that is too simple to be wrong: it adds
// each passing moment to the innermost region of every thread.

#include "tests/support/catch.hpp"
#include "tests/support/figures.hpp"
#include "tests/support/scripted_process.hpp"
#include "utils/base/text.hpp"

#include <random>

namespace {

using namespace stepprof;

struct ExpectedInterval {
    std::map<std::string, model::Sample> samples;
    std::vector<double> values;
    Nanoseconds elapsed = 0;
};

class ModelThread {
public:
    explicit ModelThread(std::size_t intervals_before) : intervals(intervals_before + 1) {}

    void pass(Nanoseconds duration) {
        if (duration > 0) {
            innermost().exclusive += duration;
            intervals.back().elapsed += duration;
        }
    }
    void begin(const std::string& name, Nanoseconds now) {
        open.push_back(name);
        starts_.push_back(now);
        ++innermost().calls;
    }
    void end(Nanoseconds now) {
        model::Sample call;
        call.shortest = call.longest = now - starts_.back();
        innermost().add(call);
        open.pop_back();
        starts_.pop_back();
    }

    std::vector<std::string> open;
    std::vector<ExpectedInterval> intervals;

private:
    model::Sample& innermost() { return intervals.back().samples[joined(open, "/")]; }

    std::vector<Nanoseconds> starts_;
};

class RandomProgram {
public:
    static constexpr Nanoseconds kTick = 700;

    explicit RandomProgram(unsigned seed, bool collectors_die = false) : random_{seed} {
        add_thread();
        for (int action = 0; action < 1500; ++action) {
            act();
            if (collectors_die && below(100) == 0) {
                kill_collector();
            }
        }
        process.raise(arena::CutKind::Exit);
        process.source->catch_up();
        if (collectors_die) {
            kill_collector();
            process.source->catch_up();
        }
    }

    test::ScriptedProcess process{{.every = kTick}};
    std::vector<ModelThread> models;

private:
    std::size_t below(std::size_t limit) { return random_() % limit; }

    void add_thread() {
        recorders_.push_back(&process.add_thread());
        models.emplace_back(models.empty() ? 0 : models.front().intervals.size() - 1);
    }

    /// It has not published the last few of each series, and a thread may miss the next one's first
    /// cut.
    void kill_collector() {
        for (auto* series : {&process.intervals, &process.ticks}) {
            series->resize(series->size() - std::min(series->size(), below(3)));
        }
        process.replace_collector();
        if (below(2) == 0) {
            const runtime::Recorder& stalled = *recorders_[below(models.size())];
            stalled.tree().slot().busy = 1;
            stalled.ignore_event(); // So that the collector does not wait for it.
            process.source->catch_up();
            stalled.tree().slot().busy = 0;
        }
    }

    void act() {
        const std::size_t thread = below(models.size());
        runtime::Recorder& recorder = *recorders_[thread];
        ModelThread& model = models[thread];
        const std::size_t choice = below(100);
        if (choice < 28 && model.open.size() < 5) {
            const std::string name(1, static_cast<char>('a' + below(4)));
            process.begin(recorder, name);
            model.begin(name, process.clock.now());
        } else if (choice < 55 && !model.open.empty()) {
            process.end(recorder, model.open.back());
            model.end(process.clock.now());
        } else if (choice < 60) {
            const auto value = static_cast<double>(below(1000)) - 500;
            const arena::NameId name = process.names.intern(arena::EntryKind::Value, "v");
            if (!recorder.try_add_value(name, value)) {
                recorder.add_value(name, value);
            }
            model.intervals.back().values.push_back(value);
        } else if (choice < 88) {
            const auto duration = static_cast<Nanoseconds>(below(50));
            process.pass(duration);
            std::for_each(models.begin(), models.end(), [&](auto& each) { each.pass(duration); });
        } else if (choice < 93) {
            process.raise(arena::CutKind::Dump);
            std::for_each(models.begin(), models.end(),
                          [](auto& each) { each.intervals.emplace_back(); });
        } else if (choice < 96) {
            process.raise(arena::CutKind::Timed);
        } else if (choice < 99) {
            process.source->catch_up(); // Rarer than cuts, so that many go through the backlog.
        } else if (models.size() < 4) {
            add_thread();
        }
    }

    std::mt19937 random_;
    std::vector<runtime::Recorder*> recorders_;
};

void check_values(const collector::Slice& slice, int thread, const std::vector<double>& expected) {
    const auto found =
        std::find_if(slice.values.begin(), slice.values.end(),
                     [thread](const auto& value) { return value.key.thread == thread; });
    REQUIRE((found == slice.values.end()) == expected.empty());
    if (!expected.empty()) {
        REQUIRE(found->count == std::ssize(expected));
        REQUIRE(found->sum == std::accumulate(expected.begin(), expected.end(), 0.0));
        REQUIRE(found->min == *std::min_element(expected.begin(), expected.end()));
        REQUIRE(found->max == *std::max_element(expected.begin(), expected.end()));
        REQUIRE(found->last == expected.back());
    }
}

collector::Slice whole_run(const std::deque<collector::Slice>& series) {
    collector::Slice whole = series.front();
    std::for_each(series.begin() + 1, series.end(),
                  [&](const auto& slice) { whole.extend(slice); });
    return whole;
}

} // namespace

TEST_CASE("every interval of a random program equals the reference model") {
    for (unsigned seed = 1; seed <= 100; ++seed) {
        const RandomProgram program{seed};
        const test::ScriptedProcess& process = program.process;
        for (int thread = 0; thread < std::ssize(program.models); ++thread) {
            const auto& expected = program.models[static_cast<std::size_t>(thread)].intervals;
            REQUIRE(process.intervals.size() == expected.size());
            for (std::size_t index = 0; index < expected.size(); ++index) {
                CAPTURE(seed, thread, index);
                const collector::Slice& slice = process.intervals[index];
                REQUIRE(test::describe(process.samples(slice, thread)) ==
                        test::describe(expected[index].samples));
                Nanoseconds elapsed = 0;
                for (const model::Thread& row : slice.threads) {
                    elapsed += row.key.thread == thread ? row.elapsed : 0;
                }
                REQUIRE(elapsed == expected[index].elapsed);
                check_values(slice, thread, expected[index].values);
            }
            CAPTURE(seed, thread);
            REQUIRE(test::describe(process.samples(whole_run(process.ticks), thread)) ==
                    test::describe(process.samples(whole_run(process.intervals), thread)));
        }
        REQUIRE(process.ticks.size() > 5);
    }
}

TEST_CASE("the totals of a random program are exact however its collectors die") {
    const auto totals = [](const std::map<std::string, model::Sample>& samples) {
        std::map<std::string, std::pair<std::int64_t, Nanoseconds>> result;
        for (const auto& [path, sample] : samples) {
            if (!collector::is_blank(sample)) {
                result[path] = {sample.calls, sample.exclusive};
            }
        }
        return result;
    };
    for (unsigned seed = 1; seed <= 40; ++seed) {
        const RandomProgram program{seed, true};
        const test::ScriptedProcess& process = program.process;
        for (const auto* series : {&process.intervals, &process.ticks}) {
            CAPTURE(seed, series == &process.ticks);
            REQUIRE(series->back().process.ending == model::Ending::Exit);
            for (std::size_t i = 1; i < series->size(); ++i) {
                REQUIRE((*series)[i].process.first_index == (*series)[i - 1].process.index + 1);
                REQUIRE((*series)[i].process.begin == (*series)[i - 1].process.end);
            }
            const collector::Slice whole = whole_run(*series);
            for (int thread = 0; thread < std::ssize(program.models); ++thread) {
                std::map<std::string, model::Sample> expected;
                model::Value values;
                for (const auto& interval :
                     program.models[static_cast<std::size_t>(thread)].intervals) {
                    for (const auto& [path, sample] : interval.samples) {
                        expected[path].add(sample);
                    }
                    values.count += std::ssize(interval.values);
                    values.sum +=
                        std::accumulate(interval.values.begin(), interval.values.end(), 0.0);
                }
                REQUIRE(totals(process.samples(whole, thread)) == totals(expected));
                for (const model::Value& value : whole.values) {
                    values.count -= value.key.thread == thread ? value.count : 0;
                    values.sum -= value.key.thread == thread ? value.sum : 0;
                }
                REQUIRE(std::pair{values.count, values.sum} == std::pair{std::int64_t{0}, 0.0});
            }
        }
    }
}
