#pragma once

#include "dump/model/path_table.hpp"
#include "dump/model/snapshot.hpp"

#include <map>
#include <vector>

namespace stepprof::collector {

/// Gives the paths and call sites of all the node's processes one id each.
struct Dictionary {
    model::PathTable paths;
    std::vector<model::Site> sites;

    model::SiteId intern_site(const std::string& module, std::int64_t offset);

private:
    std::map<std::pair<std::string, std::int64_t>, model::SiteId> site_ids_;
};

/// What one process did in a span of time. Paths and sites are ids of the collector's Dictionary.
struct Slice {
    model::Process process;
    Rank ranks = 1;
    std::vector<std::string> counters;
    std::vector<model::Note> notes;        ///< All so far.
    std::vector<model::Thread> threads;    ///< By thread.
    std::vector<model::Sample> samples;    ///< By thread and path.
    std::vector<model::Value> values;      ///< By thread and name.
    std::vector<model::Messages> messages; ///< By thread, and then their other keys.
    std::vector<model::Calls> calls;       ///< Likewise.

    /// Puts the rows in the order given above, and adds up those with the same keys.
    void sort();

    /// Extends this slice over the one that follows it, whose description it takes.
    void extend(Slice later);
};

/// A snapshot of these slices that stands alone, with just the paths and sites that they use.
model::Snapshot assemble(model::Header header, std::vector<Slice> slices,
                         const Dictionary& dictionary);

} // namespace stepprof::collector
