#pragma once

// Reading a series in parts, which workers can do side by side.
//
// A **bundle** is the files of a node, and of any other that has one of its ranks. Once it has been
// read, nothing more comes for those ranks, so their figures need not be kept apart any longer. A
// **part** is a bundle, or where those are few, some of its files in a row. The parts depend only
// on the run and are taken in order, so the result is the same for any number of workers.

#include "analysis/run/run.hpp"
#include "analysis/run/sequence.hpp"

namespace stepprof::analysis {

/// A worker's side of one part.
class PartReader {
public:
    explicit PartReader(std::string_view task);

    [[nodiscard]] std::string_view request() const { return request_; }
    [[nodiscard]] bool is_whole_bundle() const { return !resumes_ && is_last_; }

    /// Visits the snapshots. Returns the start of the job's result, to which the job adds its own.
    [[nodiscard]] std::string read(const Visit& visit) const;

private:
    std::string request_;
    Listing listing_;
    SnapshotReader::Reference reference_;
    Selection selection_;
    Unread unread_;
    bool resumes_ = false;
    bool is_last_ = false;
};

/// The leader's side.
struct PartsJob {
    Job job; ///< It uses a PartReader.
    std::string request;
    /// Comes first, and again if the parts turn out not to be independent and are laid out afresh.
    std::function<void()> start;
    /// Gets what the job has added. `ends_bundle` is set for the last part of several.
    std::function<void(std::string_view result, bool ends_bundle)> take;
};

/// Reads what Run::for_each() does, and returns the same damage.
std::vector<std::string> read_in_parts(const Run& run, model::Series series,
                                       const Selection& selection, const PartsJob& job);

} // namespace stepprof::analysis
