#pragma once

#include "dump/collector/symbols.hpp"
#include "dump/model/path_table.hpp"
#include "dump/model/snapshot.hpp"

#include <iterator>
#include <map>
#include <optional>
#include <vector>

namespace stepprof::collector {

/// Gives the paths and call sites of all the node's processes one id each.
struct Dictionary {
    model::PathTable paths;
    std::vector<model::Site> sites;
    Symbols symbols;

    model::SiteId intern_site(const std::string& module, std::int64_t offset);

private:
    std::map<std::pair<std::string, std::int64_t>, model::SiteId> site_ids_;
};

/// What one process did in a span of time. Paths and sites are ids of the collector's Dictionary.
struct Slice {
    model::Process process;
    Rank ranks = 1;
    std::vector<std::string> counters;
    std::vector<model::Note> notes;         ///< All so far.
    std::vector<model::Thread> threads;     ///< By thread.
    std::vector<model::Sample> samples;     ///< By thread and path.
    std::vector<model::Value> values;       ///< By thread and name.
    std::vector<model::Messages> messages;  ///< By thread, and then their other keys.
    std::vector<model::Calls> calls;        ///< Likewise.
    std::vector<model::Estimate> estimates; ///< Likewise. They have not been applied.
    std::vector<model::Hits> hits;          ///< By path.

    /// Puts the rows in the order given above, and adds up those with the same keys.
    void sort();

    /// Extends this slice over the one that follows it, whose description it takes.
    void extend(Slice later);

    /// Drops all of its figures.
    void leave_out();

    /// Gives the samples these counters. The processes of a file may have different ones.
    void align_counts(const std::vector<std::string>& wanted);

    /// For a slice that covers threads from their start: takes away what `published` has of them,
    /// and removes that there. Returns false if it is more than there is.
    [[nodiscard]] bool deduct(Slice& published);

    [[nodiscard]] std::size_t rough_size() const;
};

/// Moves rows to the end of a list.
template <class Row>
void append(std::vector<Row>& rows, std::vector<Row>& more) {
    if (rows.empty() && rows.capacity() < more.size()) {
        rows.swap(more);
    } else {
        rows.insert(rows.end(), std::move_iterator{more.begin()}, std::move_iterator{more.end()});
    }
}

/// Extends `sum` over `later`, or starts it with that.
void accumulate(std::optional<Slice>& sum, Slice later);

/// Whether a sample has no calls, time or counts.
bool is_blank(const model::Sample& sample);

} // namespace stepprof::collector
