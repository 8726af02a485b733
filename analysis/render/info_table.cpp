#include "analysis/render/cells.hpp"
#include "analysis/render/tables.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>

namespace stepprof::render {
namespace {

constexpr std::size_t kLabelWidth = 14;

/// A label and its items, one to a line. Nothing if there are none.
std::string field(std::string_view label, const std::vector<std::string>& items,
                  const Terminal& terminal, Style style = Style::Plain) {
    std::string text;
    for (const std::string& item : items) {
        text += terminal.paragraph(printable(item), style, kLabelWidth);
    }
    return text.empty() ? text : text.replace(0, label.size(), terminal.styled(label, Style::Bold));
}

std::vector<std::string> pairs(const std::map<std::string, std::string>& values) {
    std::vector<std::string> items;
    items.reserve(values.size());
    for (const auto& [key, value] : values) {
        items.push_back(fmt::format("{} = {}", key, value));
    }
    return items;
}

std::string intervals_of(const analysis::Overview& overview) {
    constexpr std::size_t most_phases = 8;
    std::vector<std::string> phases;
    for (const analysis::PhaseCount& phase : overview.phases) {
        if (phases.size() == most_phases) {
            phases.emplace_back("…");
            break;
        }
        phases.push_back(phase.name + " " + format_count(phase.intervals));
    }
    return format_count(overview.intervals) +
           (phases.empty() ? "" : " (" + joined(phases, ", ") + ")");
}

std::string clocks_of(const analysis::Overview& overview) {
    const auto furthest = std::max_element(
        overview.clocks.begin(), overview.clocks.end(), [](const auto& left, const auto& right) {
            return std::abs(left.second.offset) < std::abs(right.second.offset);
        });
    if (furthest == overview.clocks.end()) {
        return overview.hosts.size() > 1 ? "not measured" : "";
    }
    const auto& [host, clock] = *furthest;
    return fmt::format("measured on {}; the largest is {} ± {}, on {}",
                       counted(std::ssize(overview.clocks), "host"), format_duration(clock.offset),
                       format_duration(clock.error), host);
}

std::vector<std::string> open_regions_of(const analysis::Overview& overview) {
    std::vector<std::string> items;
    for (const auto& [thread, path] : overview.open_regions) {
        const std::int32_t process = thread.owner.process;
        items.push_back(fmt::format("rank {}{}, thread {}: {}", thread.owner.rank,
                                    process > 0 ? fmt::format(", process {}", process) : "",
                                    thread.thread, joined(path, " / ")));
    }
    return items;
}

std::vector<std::string> latest_actions_of(const analysis::Overview& overview) {
    constexpr std::size_t most = 20;
    const std::size_t hidden = overview.actions.size() - std::min(overview.actions.size(), most);
    std::vector<std::string> items;
    if (hidden > 0) {
        items.push_back(fmt::format("({} before these; --format json has all)", hidden));
    }
    for (const analysis::Action& action : std::span{overview.actions}.subspan(hidden)) {
        const model::Request& request = action.request;
        const Nanoseconds time =
            std::max(request.issued_unix, overview.started_unix) - overview.started_unix;
        items.push_back(fmt::format("at {}, by {}: {}: {}", format_duration(time), request.origin,
                                    describe(request), action.outcome()));
    }
    return items;
}

} // namespace

std::string info_table(const analysis::Overview& overview, const Terminal& terminal) {
    const bool incomplete = overview.state == analysis::RunState::Incomplete;
    std::string text =
        field("state", {state_of(overview)}, terminal, incomplete ? Style::Bad : Style::Good);
    if (!overview.first) {
        return text + field("intervals", {"none yet"}, terminal);
    }
    const auto add = [&](std::string_view label, const std::string& item) {
        text += item.empty() ? "" : field(label, {item}, terminal);
    };
    const model::Process& first = *overview.first;
    add("command", first.command);
    if (overview.started_unix > 0) {
        add("started", fmt::format("{:%F %T %Z}", fmt::localtime(overview.started_unix / kSecond)));
    }
    add("elapsed", overview.measured.times ? format_duration(overview.elapsed) : "not measured");
    add("ranks", fmt::format("{} ({}, {})", overview.ranks, counted(overview.processes, "process"),
                             counted(overview.threads, "thread")));
    add("missing ranks", format_ranks(overview.missing_ranks));
    add("ranks kept", overview.reduced.description().value_or(""));
    add("workers", format_count(overview.workers));
    add("intervals", intervals_of(overview));
    if (overview.every > 0) {
        add("ticks", format_count(overview.ticks) + ", every " + format_duration(overview.every));
    }
    add("hosts", joined({overview.hosts.begin(), overview.hosts.end()}, ", "));
    add("clock offsets", clocks_of(overview));
    add("cpu",
        first.cpu + (first.cores > 0 ? ", " + counted(first.cores, "core") + " available" : ""));
    add("clock", first.clock);
    if (first.timer_cost_outer > 0) {
        add("timer cost", fmt::format("{:.0f} ns a call, {:.0f} ns of it inside the region",
                                      first.timer_cost_outer, first.timer_cost_inner));
    }
    add("counters", joined({overview.counters.begin(), overview.counters.end()}, ", "));
    return text + field("params", pairs(overview.params), terminal) +
           field("metadata", pairs(overview.metadata), terminal) +
           field("open regions", open_regions_of(overview), terminal) +
           field("actions", latest_actions_of(overview), terminal) +
           field("warnings", overview.warnings, terminal, Style::Bad);
}

} // namespace stepprof::render
