#include "analysis/diagnosis/wording.hpp"

#include "utils/base/estimate.hpp"
#include "utils/base/function_names.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <cctype>

namespace stepprof::diagnosis {
namespace {

constexpr std::size_t kWidestName = 60;

std::string source_line(const std::string& file, std::int32_t line) {
    if (file.empty()) {
        return "";
    }
    const std::string name = printable(std::filesystem::path{file}.filename().string());
    return line > 0 ? fmt::format(" ({}:{})", name, line) : fmt::format(" ({})", name);
}

std::string when(const Component& component) {
    const std::string phase = component.phase ? "phase '" + short_name(*component.phase) + "'" : "";
    if (!component.steps) {
        return phase.empty() ? "" : "in " + phase + ", ";
    }
    const auto [first, last] = *component.steps;
    const std::string of_phase = phase.empty() ? "" : " of " + phase;
    if (last == Range{}.last) {
        return fmt::format("from step {}{} on, ", first, of_phase);
    }
    return first == last ? fmt::format("in step {}{}, ", first, of_phase)
                         : fmt::format("in steps {} to {}{}, ", first, last, of_phase);
}

} // namespace

std::string short_name(std::string_view name) {
    return elided(abridged(printable(name), kWidestName), kWidestName);
}

std::string short_list(const std::vector<std::int32_t>& numbers) {
    constexpr std::size_t widest = 40;
    return elided(joined(split(format_ranks(numbers), ','), ", "), widest);
}

std::string format_steps(const Range& steps) {
    return fmt::format("{}:{}", steps.first != Range{}.first ? std::to_string(steps.first) : "",
                       steps.last != Range{}.last ? std::to_string(steps.last) : "");
}

std::string duration(Time time) {
    return format_duration(nearest_time(time));
}

std::string time_and_share(Time time, const Case& known) {
    return fmt::format("{}, {} of the run", duration(time),
                       format_percent(known.elapsed() > 0 ? time / known.elapsed() : 0));
}

std::string place(const Totals& totals, PathId path) {
    if (path == model::kEmptyPath) {
        return "code outside every region";
    }
    const model::Path& region = totals.paths[path];
    // OpenMP's constructs have their place in their names.
    const bool has_place = region.name.starts_with("omp ");
    return "'" + short_name(region.name) + "'" +
           (has_place ? "" : source_line(region.file, region.line));
}

std::string place(const SyncObject& object) {
    return "'" + short_name(object.path.back()) + "'" +
           (object.site ? source_line(object.site->file, object.site->line) : "");
}

std::string Subject::does(const std::string& verb) const {
    return words + " " + verb + (is_plural ? "" : "s");
}

Subject ranks_subject(const std::vector<Rank>& ranks) {
    if (ranks.size() == 1) {
        return {"rank " + short_list(ranks), false};
    }
    const bool fits = !short_list(ranks).ends_with("…");
    return {fits ? "ranks " + short_list(ranks) : counted(std::ssize(ranks), "rank"), true};
}

Subject culprits(const Suspect& suspect) {
    const auto& [ranks, threads] = std::tie(suspect.component.ranks, suspect.component.threads);
    const bool is_parallel = suspect.known.totals().ranks > 1;
    if (!threads.empty()) {
        return {(threads.size() > 1 ? "threads " : "thread ") + short_list(threads) +
                    (is_parallel ? " of " + ranks_subject(ranks).words : ""),
                threads.size() > 1};
    }
    if (is_parallel && std::ssize(ranks) == suspect.known.totals().ranks) {
        return {"all ranks", true};
    }
    return is_parallel && !ranks.empty() ? ranks_subject(ranks) : Subject{"the program", false};
}

std::string capitalised(std::string text) {
    if (!text.empty()) {
        text.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(text.front())));
    }
    return text;
}

std::string sentence(const Suspect& suspect, const std::string& clause) {
    return capitalised(when(suspect.component) + clause + ".");
}

std::string victims_sentence(const Suspect& suspect, const std::string& for_what) {
    const std::optional<SyncObject>& object = suspect.component.object;
    if (!object) {
        return "";
    }
    const std::size_t victims = object->ranks.size();
    const auto all = static_cast<std::size_t>(suspect.known.totals().ranks);
    Subject subject = ranks_subject(object->ranks);
    if (suspect.component.ranks.size() == all) {
        subject = {"the ranks", true};
    } else if (victims > 1 && victims + suspect.component.ranks.size() == all) {
        subject = {"the other ranks", true};
    }
    return " " + capitalised(fmt::format("{} for {} in {}.", subject.does("wait"), for_what,
                                         place(*object)));
}

void add_waiting_evidence(const Suspect& suspect, Finding& finding) {
    const std::optional<SyncObject>& object = suspect.component.object;
    if (!object) {
        return;
    }
    const Subject victims = ranks_subject(object->ranks);
    const Subject who = culprits(suspect);
    const bool is_mutual = std::ssize(suspect.component.ranks) == suspect.known.totals().ranks;
    finding.evidence.push_back(capitalised(fmt::format(
        "{} {}{} in {}{}: {} of the run.", victims.does("spend"), victims.is_plural ? "up to " : "",
        duration(object->time) + (is_mutual ? "" : " more"),
        elided_at_start(printable(joined(object->path, " / ")), kWidestName),
        is_mutual ? "" : " than " + (who.is_plural ? "those that they wait for" : who.words),
        format_percent(object->time / suspect.known.elapsed()))));
    if (const Traced* traced = suspect.known.traced(); traced != nullptr && !is_mutual) {
        Nanoseconds caused = 0;
        for (const auto& [rank, count, time] : traced->waits.causes) {
            const auto& ranks = suspect.component.ranks;
            caused += std::binary_search(ranks.begin(), ranks.end(), rank) ? time : 0;
        }
        if (caused > 0) {
            finding.evidence.push_back(
                fmt::format("In the trace, {} of the waiting ends when {}.",
                            format_percent(ratio(caused, traced->waits.time)), who.does("arrive")));
        }
    }
}

std::string command_for(const Suspect& suspect, const std::string& command,
                        const std::vector<std::string>& options) {
    const Source& source = suspect.known.run().source;
    std::vector<std::string> words{"stepprof", command, source.name};
    words.insert(words.end(), options.begin(), options.end());
    if (const auto& phase =
            suspect.component.phase ? suspect.component.phase : source.selection.phase) {
        words.insert(words.end(), {"--phase", *phase});
    }
    if (const auto& steps =
            suspect.component.steps ? suspect.component.steps : source.selection.steps) {
        words.insert(words.end(), {"--steps", format_steps(*steps)});
    }
    return printable(shell_command(words));
}

std::string command_for_workers(const Suspect& suspect) {
    if (!suspect.component.threads.empty()) {
        return command_for(suspect, "report",
                           {"--by", suspect.known.totals().ranks > 1 ? "rank,thread" : "thread"});
    }
    return command_for(suspect, "report", {"--by", "rank"});
}

} // namespace stepprof::diagnosis
