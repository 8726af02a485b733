#pragma once

#include "dump/arena/identity.hpp"
#include "dump/arena/journal.hpp"
#include "dump/collector/slice.hpp"
#include "utils/base/filter.hpp"

#include <functional>

namespace stepprof::collector {

/// How far the node's real-time clock is ahead of that of the job's first node.
struct ClockOffset {
    Nanoseconds ahead = 0;
    Nanoseconds error = model::kNotMeasured;
};

struct Question {
    std::uint32_t number = 0; ///< From 1.
    std::string text;
};

/// What a process has said of itself, in its identity and its journal.
class Description {
public:
    using Reword = std::function<std::string(std::string warning)>;

    /// `process` describes it as far as it does not itself.
    Description(const arena::Identity& identity, model::Process process, Reword reword);

    /// Takes in the journal's new entries. Throws Corrupt.
    void read_journal(const arena::View& view);

    /// Throws Corrupt.
    [[nodiscard]] const arena::JournalText& name(arena::NameId id) const;

    [[nodiscard]] const std::vector<arena::JournalText>& names() const { return names_; }

    /// The module and the offset that the name of a call site stands for. Throws Corrupt.
    [[nodiscard]] std::pair<std::string, std::int64_t> call_site(arena::NameId id) const;

    /// A slice with all of this, and no figures.
    [[nodiscard]] const Slice& blank() const { return blank_; }

    [[nodiscard]] const std::optional<ClockOffset>& clock_offset() const { return clock_offset_; }

    [[nodiscard]] const Filter& filter() const { return filter_; }
    [[nodiscard]] const Question& latest_question() const { return question_; }

    /// For the run alone; it is not printed.
    void add_warning(const std::string& text);

    /// The journal's warnings that have not been printed yet.
    std::vector<std::string> take_new_warnings() { return std::exchange(new_warnings_, {}); }

private:
    void take_in(const arena::JournalText& entry);
    void add_rule(const std::string& key, const std::string& value);
    void set_note(model::NoteKind kind, const std::string& key, const std::string& value);

    Reword reword_;
    std::size_t counters_;
    std::uint64_t warnings_printed_;
    std::uint64_t warnings_read_ = 0;
    Slice blank_;
    std::optional<ClockOffset> clock_offset_;
    Filter filter_;
    Question question_;
    arena::JournalReader journal_;
    std::vector<arena::JournalText> names_;
    std::map<std::pair<model::NoteKind, std::string>, std::size_t> note_positions_;
    std::vector<std::string> new_warnings_;
};

} // namespace stepprof::collector
