#include "utils/cli/diagnose/laboratory.hpp"

#include "analysis/diagnosis/design.hpp"
#include "analysis/diagnosis/stored_runs.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "utils/base/error.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/mpi_launch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;
using diagnosis::Results;
using Kind = diagnosis::Experiment::Kind;

constexpr std::string_view kAwaited = "its runs have yet to be submitted or to end";

LaboratoryOptions completed(LaboratoryOptions options, const std::vector<std::string>& words) {
    if (!has_placeholder(words) && (!options.sweep.empty() || options.weak)) {
        throw Error{fmt::format("{}: the command has no {{p}}, as in: -- mpirun -np {{p}} ./solver",
                                options.weak ? "--weak" : "--sweep")};
    }
    if (has_placeholder(words) && options.sweep.empty()) {
        for (int workers = 1; workers <= std::max(usable_cores(), 2); workers *= 2) {
            options.sweep.insert(workers);
        }
    }
    const std::vector<std::string> command = command_from(with_workers(words, 1));
    require_program(command.front());
    if (options.directory.empty()) {
        options.directory = "stepprof-diagnose-" + program_name(command);
    }
    return options;
}

} // namespace

std::vector<std::string> runtime_options_for(const std::vector<Binary>& binaries) {
    std::vector<std::string> options{"--io", "--locks"};
    if (any_links(binaries, "libgomp") || any_links(binaries, "libomp") ||
        any_links(binaries, "libiomp")) {
        options.emplace_back("--openmp");
    }
    return options;
}

std::string program_name(const std::vector<std::string>& command) {
    const auto program = std::find_if(command.begin(), command.end(), [](const std::string& word) {
        return find_program(word) && !is_launcher(word) && word != "env";
    });
    return fs::path{program != command.end() ? *program : command.front()}.filename();
}

Laboratory::Laboratory(std::vector<std::string> words, LaboratoryOptions options,
                       const diagnosis::Knowledge& knowledge, analysis::OnDamage on_damage)
    : words_{std::move(words)}, options_{completed(std::move(options), words_)},
      knowledge_{knowledge}, on_damage_{std::move(on_damage)},
      binaries_{binaries_in(words_behind(words_))}, store_{options_.directory, words_, binaries_} {}

bool Laboratory::offers(Kind kind) const {
    return kind != Kind::Window && (kind != Kind::Speedup || options_.sweep.size() > 1);
}

std::string Laboratory::way_to(Kind kind) const {
    return kind == Kind::Speedup
               ? "Put {p} for the workers in the command, as in mpirun -np {p}, and give --sweep."
               : "Allow the experiment for it.";
}

std::vector<std::string> Laboratory::earlier_profiles() const {
    const auto observed =
        observed_ ? store_.from_earlier_build(profile_names_.front()) : std::nullopt;
    std::vector<std::string> runs;
    for (const std::string& name : profile_names_) {
        if (observed && fs::exists(observed->parent_path() / name)) {
            runs.push_back(observed->parent_path() / name);
        }
    }
    return runs;
}

/// A name says what is particular about a run, so that equal runs are launched once.
Variant Laboratory::variant(const std::string& name, std::optional<int> workers,
                            const std::vector<std::string>& options) const {
    if (!options_.sweep.empty()) {
        workers = workers.value_or(*options_.sweep.rbegin());
    }
    Variant result{name, command_from(with_workers(words_, workers.value_or(0))),
                   runtime_options_for(binaries_)};
    if (workers) {
        result.name += fmt::format("-p{}", *workers);
        result.options.insert(result.options.end(),
                              {"--param", fmt::format("workers={}", *workers)});
    }
    result.name += options.empty() ? "" : "-" + short_digest(joined(options, " "));
    result.options.insert(result.options.end(), options.begin(), options.end());
    return result;
}

/// That with the most workers is also the last point of a sweep.
Variant Laboratory::profile(const diagnosis::Experiment& experiment,
                            std::optional<int> workers) const {
    std::vector<std::string> options;
    if (!experiment.counters.empty()) {
        options = {"--counters",
                   joined({experiment.counters.begin(), experiment.counters.end()}, ",")};
    }
    Variant result =
        variant(experiment.number > 1 ? fmt::format("profile{}", experiment.number) : "profile",
                workers, options);
    result.options.emplace_back("--sample");
    return result;
}

std::vector<Variant> Laboratory::variants_of(const diagnosis::Experiment& experiment) const {
    std::vector<Variant> variants;
    if (experiment.kind == Kind::Speedup) {
        for (const int workers : options_.sweep) {
            variants.push_back(profile(experiment, workers));
        }
    } else if (experiment.kind == Kind::Trace) {
        std::vector<std::string> options{"--trace"};
        if (experiment.steps) {
            options.insert(options.end(),
                           {"--trace-steps", diagnosis::format_steps(*experiment.steps)});
        }
        variants.push_back(variant("trace", std::nullopt, options));
    } else if (experiment.kind == Kind::Perturbation) {
        for (const std::vector<Delay>& delays : diagnosis::trials_for(experiment.factors)) {
            std::vector<std::string> options;
            for (const Delay& delay : delays) {
                options.insert(options.end(), {"--delay", format_delay(delay)});
            }
            variants.push_back(
                variant(fmt::format("delay{}", variants.size() + 1), std::nullopt, options));
        }
    } else {
        variants.push_back(profile(experiment, std::nullopt));
    }
    return variants;
}

/// Runs from an earlier call count too, so that a diagnosis comes out the same with or without
/// them.
std::optional<std::string> Laboratory::over_budget(const std::vector<Variant>& variants) const {
    const auto more = std::count_if(variants.begin(), variants.end(), [this](const Variant& one) {
        return std::find(runs_.begin(), runs_.end(), store_.folder() / one.name) == runs_.end();
    });
    if (const auto runs = std::ssize(runs_) + std::ssize(commands_) + more;
        more > 0 && runs > options_.most_runs) {
        return fmt::format("it needs --max-runs {}", runs);
    }
    if (const Nanoseconds time = spent_ + more * usual_length_;
        more > 0 && time > options_.most_time.value_or(time)) {
        return fmt::format("it needs about --max-time {}s", time / kSecond + 1);
    }
    return std::nullopt;
}

analysis::Run Laboratory::open(const Variant& variant) const {
    return analysis::Run::open(store_.folder() / variant.name, on_damage_);
}

void Laboratory::note_use(const Variant& variant) {
    const Nanoseconds length = analysis::read_run(open(variant), {}).overview.elapsed;
    runs_.push_back(store_.folder() / variant.name);
    spent_ += length;
    usual_length_ = usual_length_ > 0 ? usual_length_ : length;
}

/// Only without a profile is there nothing to go on with. A program may refuse some numbers of
/// ranks.
std::optional<std::string> Laboratory::launch(const Variant& variant, bool is_essential) {
    const fs::path run = store_.folder() / variant.name;
    tell(fmt::format("run {} of at most {}: {}", runs_.size() + 1, options_.most_runs,
                     run.string()));
    Supervisor supervisor;
    try {
        launch_once(variant, run, supervisor);
    } catch (const Error& error) {
        store_.set_aside(variant.name);
        if (supervisor.was_interrupted()) {
            throw Error{"interrupted; the same command goes on from the runs in " +
                        store_.folder().string()};
        }
        if (is_essential) {
            throw;
        }
        return error.what();
    }
    return std::nullopt;
}

std::optional<std::string> Laboratory::provide(std::vector<Variant> variants, bool is_essential) {
    // A drift of the machine is then no effect of any one factor.
    std::shuffle(variants.begin(), variants.end(), std::mt19937_64{random_bits()});
    std::optional<std::string> obstacle;
    for (const Variant& variant : variants) {
        const fs::path run = store_.folder() / variant.name;
        if (std::find(runs_.begin(), runs_.end(), run) != runs_.end()) {
            continue;
        }
        const RunStore::State state = store_.look_up(variant.name);
        if (state == RunStore::State::Running) {
            tell(run.string() + " is still running");
            obstacle = kAwaited;
        } else if (state == RunStore::State::Complete) {
            tell("using " + run.string() + " again");
            note_use(variant);
        } else if (options_.advises) {
            commands_.push_back(
                shell_command(run_command_of(variant, "stepprof", fs::absolute(run))));
            obstacle = kAwaited;
        } else if (auto failure = launch(variant, is_essential)) {
            return failure;
        } else {
            note_use(variant);
        }
    }
    is_waiting_ |= obstacle.has_value();
    return obstacle;
}

Results Laboratory::results_of(const diagnosis::Experiment& experiment,
                               const std::vector<Variant>& variants) {
    if (experiment.kind == Kind::Trace) {
        return diagnosis::trace_of(open(variants.front()), options_.selection);
    }
    Results results;
    for (const Variant& variant : variants) {
        const diagnosis::Source source = diagnosis::source_of(open(variant), options_.selection);
        results.runs.push_back(source.name);
        if (experiment.kind == Kind::Perturbation) {
            const diagnosis::Totals totals = diagnosis::totals_of(source);
            results.trials.push_back({totals.elapsed, totals.delayed});
        } else if (experiment.kind == Kind::Speedup) {
            diagnosis::require_times(results.series.emplace_back(source.read({})), source.name);
            if (&variant != &variants.back()) {
                profile_names_.push_back(variant.name);
            }
        }
    }
    if (experiment.kind != Kind::Perturbation) {
        if (!observed_) {
            profile_names_.insert(profile_names_.begin(), variants.back().name);
            observed_ = observe(diagnosis::source_of(open(variants.back()), options_.selection),
                                knowledge_.waits);
        }
        results.run = observed_;
    }
    return results;
}

std::optional<Results> Laboratory::perform(const diagnosis::Experiment& experiment) {
    // What is to be delayed depends on what the runs before have shown.
    if (is_waiting_ && experiment.kind == Kind::Perturbation) {
        return Results{.obstacle = "it is planned once the runs before it have ended"};
    }
    const std::vector<Variant> variants = variants_of(experiment);
    std::optional<std::string> obstacle = over_budget(variants);
    if (obstacle && !observed_ && !is_waiting_) {
        throw Error{fmt::format("the first experiment, a {}, is over the budget: {}",
                                word_for(experiment.kind), *obstacle)};
    }
    obstacle = obstacle ? obstacle : provide(variants, !observed_);
    return obstacle ? Results{.obstacle = obstacle} : results_of(experiment, variants);
}

} // namespace stepprof::cli
