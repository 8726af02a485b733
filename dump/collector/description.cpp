#include "dump/collector/description.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::collector {
namespace {

using arena::Corrupt;
using arena::EntryKind;
using arena::split_pair;

} // namespace

Description::Description(const arena::Identity& identity, model::Process process, Reword reword)
    : reword_{std::move(reword)}, counters_{identity.counters}, warnings_printed_{
                                                                    identity.warnings_given} {
    process.end = process.begin;
    process.pid = identity.pid;
    process.cores = identity.cores;
    process.timer_cost_inner = identity.timer_cost_inner;
    process.timer_cost_outer = identity.timer_cost_outer;
    process.thinned_cost = identity.thinned_cost;
    process.probe_bias = identity.probe_bias;
    process.clock = identity.clock.counts_cycles() ? "cycle-counter" : "monotonic";
    blank_.process = std::move(process);
    blank_.ranks = identity.ranks;
}

void Description::read_journal(const arena::View& view) {
    while (auto entry = journal_.next(view)) {
        if (arena::defines_name(entry->kind)) {
            names_.push_back(std::move(*entry));
        } else {
            take_in(*entry);
        }
    }
    const std::uint32_t workers = view.header().workers.get();
    if (blank_.counters.size() != counters_ || workers > kMaxWorkers) {
        throw Corrupt{"the process has an impossible number of counters or workers"};
    }
    blank_.process.workers = static_cast<std::int32_t>(workers);
}

void Description::take_in(const arena::JournalText& entry) {
    const auto [first, second] = split_pair(entry.text);
    if (entry.kind == EntryKind::Command) {
        blank_.process.command = entry.text;
    } else if (entry.kind == EntryKind::Counter) {
        blank_.counters.push_back(printable(entry.text));
    } else if (entry.kind == EntryKind::Warning) {
        add_warning(reword_(entry.text));
        if (++warnings_read_ > warnings_printed_) {
            new_warnings_.push_back(blank_.notes.back().value);
        }
    } else if (entry.kind == EntryKind::Rule) {
        add_rule(first, second);
    } else if (entry.kind == EntryKind::Question) {
        question_ = {question_.number + 1, entry.text};
    } else if (entry.kind == EntryKind::ClockOffset) {
        const ClockOffset offset{to_integer(first).value_or(0), to_integer(second).value_or(0)};
        if (is_figure(offset.ahead, -kLargestFigure) && is_figure(offset.error)) {
            clock_offset_ = offset;
        }
    } else {
        set_note(entry.kind == EntryKind::Param ? model::NoteKind::Param
                                                : model::NoteKind::Metadata,
                 first, second);
    }
}

void Description::add_rule(const std::string& key, const std::string& value) {
    try {
        filter_.add(key, value);
    } catch (const Error&) {
        throw Corrupt{"a rule of the selection makes no sense"};
    }
}

void Description::add_warning(const std::string& text) {
    blank_.notes.push_back({blank_.process.key, model::NoteKind::Warning, "", text});
}

void Description::set_note(model::NoteKind kind, const std::string& key, const std::string& value) {
    const auto [position, added] = note_positions_.try_emplace({kind, key}, blank_.notes.size());
    if (added) {
        blank_.notes.push_back({blank_.process.key, kind, key, ""});
    }
    blank_.notes[position->second].value = value;
}

const arena::JournalText& Description::name(arena::NameId id) const {
    const std::size_t position = static_cast<std::uint32_t>(id) - std::size_t{1};
    if (position >= names_.size()) {
        throw Corrupt{"a name is missing"};
    }
    return names_[position];
}

std::pair<std::string, std::int64_t> Description::call_site(arena::NameId id) const {
    const auto [module, offset] = split_pair(name(id).text);
    return {module, to_integer(offset).value_or(0)};
}

} // namespace stepprof::collector
