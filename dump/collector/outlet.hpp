#pragma once

#include "dump/collector/snapshots.hpp"
#include "dump/model/collector_mark.hpp"
#include "dump/model/control_folder.hpp"
#include "utils/base/run_directory.hpp"

#include <map>

namespace stepprof::collector {

/// One collector's files in the run directory. Each call throws an Error if it cannot write.
class Outlet {
public:
    Outlet(RunDirectory run, std::string node) : run_{std::move(run)}, node_{std::move(node)} {}

    /// Whether the directory has been removed, and perhaps been taken by another run since.
    [[nodiscard]] bool is_lost() const;

    /// For a directory that is lost: claims it anew, or the next free one. Returns what to tell the
    /// user.
    std::string start_over();

    [[nodiscard]] const RunDirectory& run() const { return run_; }

    /// The collector's name in the run, which is claimed if need be.
    const std::string& name() { return mark().name; }

    /// Has to come before the first snapshot of the process.
    void announce(const model::MarkEntry& process);

    /// Shows readers that the collector is alive.
    void beat();

    /// The header gets the run's id, and the collector's name in front of whatever it holds for
    /// that.
    void write(model::Snapshot& snapshot);
    void write(Trace& trace);

    /// It gets the collector's name. Unlike the others, it is lost if it cannot be written.
    void write(model::Reply& reply);

    void close(bool all_published);

private:
    model::CollectorMark& mark();
    std::string complete(model::Header& header, std::vector<model::Site>& sites);
    void note_end(const model::MarkEntry& end);

    RunDirectory run_;
    std::string node_;
    std::optional<model::CollectorMark> mark_;
    model::StepSpans spans_;
    std::map<model::ProcessKey, Nanoseconds> began_;
    std::filesystem::path first_file_;
    Symbols symbols_;
};

} // namespace stepprof::collector
