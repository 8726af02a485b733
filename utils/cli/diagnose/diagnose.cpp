#include "analysis/diagnosis/stored_runs.hpp"
#include "analysis/render/findings.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"
#include "utils/cli/crew.hpp"
#include "utils/cli/diagnose/laboratory.hpp"
#include "utils/cli/diagnose/live.hpp"
#include "utils/cli/input.hpp"
#include "utils/cli/output.hpp"
#include "utils/cli/shared_options.hpp"

#include <fmt/format.h>

namespace stepprof::cli {
namespace {

using diagnosis::Catalogue;
using diagnosis::Diagnosis;

constexpr std::size_t kWidestList = 80;

class Diagnose final : public Command {
public:
    void declare(Arguments& arguments) override {
        arguments.operands("[RUN...]",
                           "A run; or several, with different numbers of workers or a trace",
                           paths_, 0);
        declare_choice(arguments, "--policy", diagnosis::policy_names(),
                       "How to search; paradyn and chaosmon follow a live run",
                       [this](std::size_t choice) { policy_ = diagnosis::policy_names()[choice]; });
        arguments.option(
            "--knowledge", "FILE.toml",
            "Your own control rules, thresholds, hypotheses and expectations",
            [this](const auto& word) { knowledge_files_.push_back(word); }, true);
        arguments.flag("--explain", "Also print the goals and methods that have led to the result",
                       explains_);
        arguments.option("--fixed", "RUN",
                         "A run after a fix, to confirm or reject each finding by",
                         [this](const auto& word) { fixed_ = word; });
        arguments.flag("--weak", "The work grows with the workers", options_.weak);
        declare_launching(arguments);
        following_.declare(arguments);
        declare_labels(arguments, options_.selection);
        output_.declare(arguments);
        input_.declare(arguments);
        arguments.trailing_command(command_, "[-- CMD...]");
    }

    int run() override {
        diagnosis::Knowledge knowledge = diagnosis::built_in_policy(policy_);
        for (const std::string& file : knowledge_files_) {
            add_knowledge_file(file, knowledge);
        }
        const Catalogue catalogue{knowledge};
        check_usage(knowledge.is_live);
        if (knowledge.is_live) {
            return command_.empty() ? follow(paths_.front(), catalogue)
                                    : launch_and_follow(catalogue);
        }
        Diagnosis result =
            command_.empty() ? of_stored(paths_, catalogue) : by_experiments(catalogue);
        if (fixed_) {
            Diagnosis after = of_stored({*fixed_}, catalogue);
            after.checks = check_fix(result, after);
            if (result.findings.empty()) {
                tell(result.run + " has no findings to confirm");
            }
            result = std::move(after);
        }
        show(result, true);
        return kSuccess;
    }

private:
    void declare_launching(Arguments& arguments) {
        const auto option = [&](const std::string& names, const std::string& value,
                                const std::string& help, const Arguments::Setter& store) {
            arguments.option(names, value, help, [this, names, store](const std::string& word) {
                launch_options_.push_back(split(names, ',').back());
                store(word);
            });
        };
        option("-o,--output", "DIR",
               "Where to write; the runs of CMD, in stepprof-diagnose-<program> by default",
               [this](const auto& word) { options_.directory = word; });
        option("--sweep", "LIST", "Record the command with each of these in place of {p}",
               [this](const auto& list) { options_.sweep = parse_sweep(list); });
        option("--max-runs", "N",
               fmt::format("Use at most so many runs of CMD; {} by default", options_.most_runs),
               [this](const auto& word) { options_.most_runs = parse_count(word); });
        option("--max-time", "DURATION",
               "Begin no experiment that would take the runs of CMD past this time",
               [this](const auto& word) { options_.most_time = parse_duration(word); });
        arguments.flag("--advise", "Print the runs of CMD that are needed next, for a batch queue",
                       options_.advises);
    }

    void check_usage(bool is_live) {
        if (paths_.empty() == command_.empty()) {
            throw Error{"give either a run or, after --, a command; see stepprof diagnose --help"};
        }
        if (options_.advises) {
            launch_options_.emplace_back("--advise");
        }
        for (const std::string& option : launch_options_) {
            if (command_.empty()) {
                throw Error{option + " goes with a command, as in: stepprof diagnose -- ./solver"};
            }
            if (is_live && option != "--output") {
                throw Error{option + " is for experiments, and a live policy follows one run"};
            }
        }
        if (options_.weak && paths_.size() == 1) {
            throw Error{"--weak takes several runs, with different numbers of workers"};
        }
        if (!is_live && following_.was_given()) {
            throw Error{"--timeout and --start-timeout go with a live policy; --max-time limits "
                        "experiments"};
        }
        if (is_live && (paths_.size() > 1 || fixed_ || has_placeholder(command_))) {
            throw Error{"a live policy follows one run, with no {p} and no --fixed"};
        }
    }

    /// A run is read more than once, but each problem is told once.
    analysis::OnDamage on_damage() {
        return [this, report = input_.on_damage()](const std::string& problem) {
            if (!told_.contains(problem)) {
                report(problem);
                told_.insert(problem);
            }
        };
    }

    Diagnosis of_stored(const std::vector<std::string>& paths, const Catalogue& catalogue) {
        std::vector<analysis::Run> runs;
        for (const std::string& path : paths) {
            std::vector<analysis::Run> more =
                analysis::Run::open_repeats(path, on_damage(), crew());
            std::move(more.begin(), more.end(), std::back_inserter(runs));
        }
        diagnosis::StoredRuns stored{
            std::move(runs), {options_.selection, options_.weak}, catalogue.knowledge()};
        Diagnosis result = diagnose(catalogue, stored);
        if (!stored.unused().empty()) {
            result.warnings.push_back(
                fmt::format("only {} is explained, and not {}; diagnose each run by itself",
                            result.run, elided(joined(stored.unused(), ", "), kWidestList)));
        }
        return result;
    }

    Diagnosis by_experiments(const Catalogue& catalogue) {
        Laboratory laboratory{command_, options_, catalogue.knowledge(), on_damage()};
        Diagnosis result = diagnose(catalogue, laboratory);
        result.runs = laboratory.runs();
        result.commands = laboratory.commands();
        if (const auto earlier = laboratory.earlier_profiles(); !earlier.empty()) {
            result.checks = check_fix(of_stored(earlier, catalogue), result);
        }
        return result;
    }

    int follow(const std::filesystem::path& run, const Catalogue& catalogue) {
        if (analysis::Run::is_foreign(run)) {
            throw Error{
                run.string() +
                ": another tool's profile cannot be followed; use a policy that is not live"};
        }
        const auto take = [this](const auto& news, const Diagnosis& so_far,
                                 const analysis::Period* period) {
            if (output_.format() == Output::Format::Json) {
                return period != nullptr ? show(so_far, false) : void();
            }
            const model::Process* label = period != nullptr ? period->label() : nullptr;
            std::string when =
                period != nullptr ? fmt::format("By tick {}:", period->index) : "At the end:";
            when = label != nullptr ? fmt::format("By step {}:", label->step) : when;
            for (const diagnosis::Finding& finding : news) {
                print(output_.is_table() ? render::finding_text(finding, when, terminal()) + "\n"
                                         : "");
            }
        };
        show(diagnose_live(run, catalogue, options_.selection, following_, on_damage(), take),
             false);
        return kSuccess;
    }

    int launch_and_follow(const Catalogue& catalogue) {
        const std::vector<std::string> command = command_from(command_);
        require_program(command.front());
        Variant variant{"", command, runtime_options_for(binaries_in(command))};
        variant.options.insert(variant.options.end(), {"--poll", "100ms"});
        BackgroundRun job{variant, options_.directory.empty()
                                       ? default_run_name(program_name(command), unix_now())
                                       : options_.directory.string()};
        tell("the program's output goes to " + job.log().string());
        follow(job.directory(), catalogue);
        job.finish();
        return kSuccess;
    }

    void show(const Diagnosis& result, bool in_full) const {
        output_.show(
            [&](const auto& terminal) {
                return (explains_ ? render::moves_text(result.moves, terminal) + "\n" : "") +
                       render::diagnosis_table(result, in_full, terminal);
            },
            [&] { return render::diagnosis_document(result, explains_); });
        if (!result.is_of_windows || !result.is_running) {
            std::for_each(result.warnings.begin(), result.warnings.end(), tell);
        }
    }

    std::vector<std::string> paths_;
    std::vector<std::string> command_;
    std::string policy_{diagnosis::kDefaultPolicy};
    std::vector<std::string> knowledge_files_;
    bool explains_ = false;
    std::optional<std::string> fixed_;
    LaboratoryOptions options_;
    std::vector<std::string> launch_options_; ///< Those that have been given.
    Following following_{kMinute};
    Output output_;
    Input input_;
    std::set<std::string> told_;
};

} // namespace

std::unique_ptr<Command> make_diagnose() {
    return std::make_unique<Diagnose>();
}

} // namespace stepprof::cli
