#include "dump/collector/outlet.hpp"

#include "dump/hdf5/snapshot_file.hpp"
#include "dump/hdf5/trace_file.hpp"
#include "dump/model/run_files.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

#include <algorithm>

#include <unistd.h>

namespace stepprof::collector {
namespace {

namespace fs = std::filesystem;

/// A file system that only fails does not count.
bool is_gone(const fs::path& path) {
    std::error_code ignored;
    return fs::status(path, ignored).type() == fs::file_type::not_found;
}

} // namespace

bool Outlet::is_lost() const {
    if (!mark_) {
        return false;
    }
    // A script may take the snapshots away as they come, and a user may remove the hidden files.
    const auto owner = read_key_file(run_.path);
    return (owner && owner->id() != run_.id()) || (is_gone(mark_->file) && is_gone(first_file_));
}

std::string Outlet::start_over() {
    nap(200 * kMillisecond); // The removal may still be under way.
    const fs::path before = run_.path;
    run_ = claim_run_directory(before, {run_.key}, run_.started_unix).run;
    mark_.reset();
    first_file_.clear();
    return before.string() +
           " was removed during the run, so the totals of the live processes are published again" +
           (run_.path != before ? " in " + run_.path.string() : "");
}

model::CollectorMark& Outlet::mark() {
    if (!mark_) {
        // The process that started us may have found the disk full.
        if (const auto owner = read_key_file(run_.path); !owner || owner->id() != run_.id()) {
            run_ = claim_run_directory(run_.path, {run_.key}, run_.started_unix).run;
        }
        std::vector<model::MarkEntry> entries;
        entries.reserve(began_.size());
        for (const auto& [key, began] : began_) {
            entries.push_back({key, began, ""});
        }
        mark_ = model::CollectorMark::claim(run_.path, node_, entries);
    }
    return *mark_;
}

void Outlet::announce(const model::MarkEntry& process) {
    if (is_gone(mark().file)) {
        mark().write();
    }
    mark().append(process);
    began_[process.key] = process.began;
}

void Outlet::beat() {
    if (mark_) {
        mark_->write();
    }
}

/// Returns the name of the file.
std::string Outlet::complete(model::Header& header, std::vector<model::Site>& sites) {
    // An earlier try has put the name there already.
    header.collector.replace(0, header.collector.find('+'), name());
    header.run = run_.id();
    for (model::Site& site : sites) {
        symbols_.locate(site);
    }
    return model::snapshot_file_name(header);
}

void Outlet::write(Trace& trace) {
    const std::string file = complete(trace.index.header, trace.index.sites);
    const fs::path folder = run_.path / model::kTraceFolder;
    if (std::error_code error; !fs::create_directory(folder, error) && error) {
        throw system_failure("cannot create " + folder.string(), error.value());
    }
    replace_file(folder / file, hdf5::encode_trace(trace.index, trace.rows));
}

void Outlet::write(model::Reply& reply) {
    try {
        reply.collector = name();
        model::ControlFolder{run_.path, geteuid()}.post(reply);
    } catch (const Error&) {
        // Snapshots must not wait behind it. The asker names this node as silent.
    }
}

void Outlet::write(model::Snapshot& snapshot) {
    const std::string file = complete(snapshot.header, snapshot.sites);
    replace_file(run_.path / file, hdf5::encode_snapshot(snapshot));
    spans_.add(snapshot);
    if (first_file_.empty() && snapshot.header.series != model::Series::Open) {
        first_file_ = run_.path / file;
    }
    for (const model::Process& process : snapshot.processes) {
        if (process.has_ended()) {
            note_end({process.key, began_[process.key], file});
        }
    }
}

void Outlet::note_end(const model::MarkEntry& end) {
    try {
        mark().append(end);
    } catch (const Error&) {
        mark().entries.push_back(end); // The snapshot is published, so this waits for a rewrite.
    }
}

void Outlet::close(bool all_published) {
    if (is_lost() || (!mark_ && !all_published)) {
        return;
    }
    if (all_published) {
        model::Header open;
        open.series = model::Series::Open;
        open.collector = name();
        fs::remove(run_.path / model::snapshot_file_name(open));
        mark().spans = spans_.all();
    }
    mark().state = all_published ? model::CollectorState::Done : model::CollectorState::Lost;
    mark().write();
}

} // namespace stepprof::collector
