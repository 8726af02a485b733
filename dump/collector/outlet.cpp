#include "dump/collector/outlet.hpp"

#include "dump/hdf5/snapshot_file.hpp"
#include "dump/model/run_files.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

#include <algorithm>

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
    if (const auto owner = read_key_file(run_.path); owner && owner->id() != run_.id()) {
        return true;
    }
    // A script may take the snapshots away as they come, and a user may remove the hidden files.
    return mark_ ? is_gone(mark_->file) && is_gone(latest_file_) : is_gone(run_.path);
}

std::string Outlet::start_over() {
    const RunDirectory claimed = claim_run_directory(run_.path, {run_.key}, run_.started_unix).run;
    if (claimed.id() != run_.id()) {
        throw Error{"cannot write to " + claimed.path.string() + ": it holds another run now"};
    }
    const fs::path before = std::exchange(run_, claimed).path;
    mark_.reset();
    return before.string() +
           " was removed during the run, so the totals so far are published again" +
           (run_.path != before ? " in " + run_.path.string() : "");
}

model::CollectorMark& Outlet::mark() {
    if (!mark_) {
        mark_ = model::CollectorMark::claim(run_.path, node_);
    }
    return *mark_;
}

void Outlet::beat() {
    if (mark_) {
        mark_->write();
    }
}

void Outlet::write(model::Snapshot& snapshot) {
    // An earlier try has put the name there already.
    std::string& collector = snapshot.header.collector;
    collector.replace(0, collector.find('+'), name());
    std::for_each(snapshot.sites.begin(), snapshot.sites.end(), std::cref(locate_));

    const std::string file = model::snapshot_file_name(snapshot.header);
    replace_file(run_.path / file, hdf5::encode_snapshot(snapshot));
    latest_file_ = run_.path / file;
    for (const model::Process& process : snapshot.processes) {
        if (process.has_ended()) {
            mark().ends.push_back({process.key, file});
        }
    }
}

void Outlet::close(bool all_published) {
    if (is_lost()) {
        return;
    }
    if (all_published) {
        model::Header open;
        open.series = model::Series::Open;
        open.collector = name();
        fs::remove(run_.path / model::snapshot_file_name(open));
    }
    mark().state = all_published ? model::CollectorState::Done : model::CollectorState::Lost;
    mark().write();
}

} // namespace stepprof::collector
