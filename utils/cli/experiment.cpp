#include "utils/cli/experiment.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

#include <fcntl.h>

namespace stepprof::cli {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPlaceholder = "{p}";

fs::path log_of(const fs::path& run) {
    return run.string() + ".log";
}

/// Like a run, an experiment never goes into a directory that holds another.
fs::path claim_fresh(const fs::path& wanted) {
    const Claim claimed = claim_run_directory(wanted, RunKey{unique_name()}, unix_now());
    if (claimed.notice) {
        tell(*claimed.notice);
    }
    return wanted.is_absolute() ? claimed.run.path : fs::proximate(claimed.run.path);
}

std::string last_line_of(const fs::path& log) {
    std::vector<std::string> lines = split(read_file(log).value_or(""), '\n');
    std::erase_if(lines, [](const std::string& line) {
        return line.empty() || line.starts_with("stepprof: recorded;");
    });
    return lines.empty() ? "" : ", and ends: " + elided(printable(lines.back()), 200);
}

Descriptor open_log(const fs::path& run) {
    const fs::path name = log_of(run);
    Descriptor log = clear_of_standard_streams(
        Descriptor{open(name.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, kFileMode)});
    if (!log) {
        throw system_failure("cannot write " + name.string());
    }
    return log;
}

std::vector<std::string> own_run_command(const Variant& variant, const fs::path& run) {
    return run_command_of(variant, fs::read_symlink("/proc/self/exe"), fs::absolute(run));
}

void require_recorded(const Variant& variant, const fs::path& run, int status) {
    if (status != 0 || fs::exists(run / kEmptyFileName)) {
        throw Error{fmt::format("{} {}; its output is in {}{}", shell_command(variant.command),
                                status != 0 ? fmt::format("ended with status {}", status)
                                            : "recorded nothing",
                                log_of(run).string(), last_line_of(log_of(run)))};
    }
}

} // namespace

std::vector<std::string> run_command_of(const Variant& variant, const std::string& stepprof,
                                        const fs::path& run) {
    std::vector<std::string> command{stepprof, "run", "-o", run};
    command.insert(command.end(), variant.options.begin(), variant.options.end());
    command.emplace_back("--");
    command.insert(command.end(), variant.command.begin(), variant.command.end());
    return command;
}

void launch_once(const Variant& variant, const fs::path& run, Supervisor& supervisor) {
    const int status = supervisor.run(own_run_command(variant, run), open_log(run));
    if (supervisor.was_interrupted()) {
        throw Error{"interrupted; the runs so far are in " +
                    run.parent_path().parent_path().string()};
    }
    require_recorded(variant, run, status);
}

BackgroundRun::BackgroundRun(Variant variant, const fs::path& wanted)
    : variant_{std::move(variant)}, directory_{claim_fresh(wanted) / repeat_name(1)},
      child_{start_in_background(own_run_command(variant_, directory_), open_log(directory_))} {}

fs::path BackgroundRun::log() const {
    return log_of(directory_);
}

void BackgroundRun::finish() {
    require_recorded(variant_, directory_, wait_for_child(std::exchange(child_, -1)));
}

bool has_placeholder(const std::vector<std::string>& words) {
    return joined(words, " ").find(kPlaceholder) != std::string::npos;
}

std::vector<std::string> with_workers(std::vector<std::string> words, int workers) {
    for (std::string& word : words) {
        for (std::size_t at = 0; (at = word.find(kPlaceholder)) != std::string::npos;) {
            word.replace(at, kPlaceholder.size(), std::to_string(workers));
        }
    }
    return words;
}

std::set<int> parse_sweep(const std::string& list) {
    std::set<int> sweep;
    for (const std::string& word : split(list, ',')) {
        sweep.insert(parse_count(word));
    }
    return sweep;
}

void Experiment::declare(Arguments& arguments) {
    arguments.option("-o,--output", "DIR", "Where to write; the runs of " + trigger_,
                     [this](const auto& word) { directory_ = word; });
    arguments.option("--repeat", "N",
                     fmt::format("Launch N times; each command of {}, {} by default", trigger_,
                                 default_repeats_),
                     [this](const auto& word) { repeats_ = parse_count(word); });
}

void Experiment::require_unused() const {
    if (repeats_ || !directory_.empty()) {
        throw Error{fmt::format("{} goes with {}", repeats_ ? "--repeat" : "--output", trigger_)};
    }
}

std::vector<std::string>
Experiment::launch(const std::string& purpose, const std::vector<Variant>& variants,
                   const std::function<void(const std::string& run)>& check) const {
    const fs::path directory = claim_fresh(
        directory_.empty() ? fs::path{default_run_name(purpose, unix_now())} : directory_);
    std::vector<std::string> sets;
    sets.reserve(variants.size());
    for (const Variant& variant : variants) {
        sets.push_back(claim_fresh(directory / variant.name));
    }
    Supervisor supervisor;
    const int rounds = repeats_.value_or(default_repeats_);
    for (int round = 1; round <= rounds; ++round) {
        for (std::size_t turn = 0; turn < variants.size(); ++turn) {
            const std::size_t i = round % 2 != 0 ? turn : variants.size() - 1 - turn;
            show_progress(fmt::format("round {} of {}: {}", round, rounds, variants[i].name));
            const fs::path run = fs::path{sets[i]} / repeat_name(round);
            launch_once(variants[i], run, supervisor);
            if (round == 1) {
                check(run);
            }
        }
    }
    tell("the runs and their output are in " + directory.string());
    return sets;
}

std::string repeat_name(int number) {
    return fmt::format("run-{:03}", number);
}

std::vector<std::string> command_from(std::vector<std::string> words) {
    // `run` has to see a launcher to know it, so a shell is put in between only where one is
    // needed.
    if (words.size() == 1) {
        if (words.front().find_first_of("|&;<>()$`\\\"'*?[#~\n\t") != std::string::npos) {
            return {"sh", "-c", words.front()};
        }
        words = split(words.front(), ' ');
        std::erase(words, "");
    }
    if (words.empty()) {
        throw Error{"a command is empty"};
    }
    if (words.front().find('=') < words.front().find('/')) {
        words.insert(words.begin(), "env");
    }
    return words;
}

} // namespace stepprof::cli
