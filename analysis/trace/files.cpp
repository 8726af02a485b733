#include "analysis/trace/files.hpp"

#include "analysis/run/run_file.hpp"
#include "utils/base/error.hpp"

#include <algorithm>

namespace stepprof::trace {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostOpenFiles = 32;

std::vector<model::SnapshotFile> trace_files_of(const fs::path& run) {
    std::vector<model::SnapshotFile> files;
    for (const analysis::RunFile& file : analysis::list_folder(run, model::kTraceFolder)
                                             .value_or(std::vector<analysis::RunFile>{})) {
        const auto name = model::parse_snapshot_file_name(file.path.filename().string());
        if (name && name->series == model::Series::Trace) {
            files.push_back({file.path, *name, file.packed});
        }
    }
    std::sort(files.begin(), files.end());
    return files;
}

/// A collector numbers its files from 0.
void report_missing(const std::vector<model::SnapshotFile>& files,
                    const analysis::OnDamage& on_damage) {
    std::map<std::string, std::int64_t> last;
    for (const auto& [path, name, packed] : files) {
        std::int64_t& before = last.try_emplace(name.collector, -1).first->second;
        if (name.index > before && name.index - 1 > before) {
            model::Header missing;
            missing.series = name.series;
            missing.index = before + 1;
            missing.collector = name.collector;
            on_damage((path.parent_path() / snapshot_file_name(missing)).string() +
                      ": this part of the trace is missing");
        }
        before = name.index;
    }
}

void check_belongs(const model::SnapshotFile& file, const model::Header& header,
                   const std::optional<std::string>& run_id) {
    if (header.run != run_id.value_or(header.run)) {
        throw Error{file.path.string() + ": it is of another run"};
    }
    if (file.path.filename() != snapshot_file_name(header)) {
        throw Error{file.path.string() + ": it does not hold what its name says"};
    }
}

Event::Kind kind_for(model::EventKind stored) {
    using enum Event::Kind;
    // In the order of the stored numbers.
    constexpr std::array kinds{Enter,   Exit,       Enter,      Exit,    Send,
                               Receive, Collective, StallBegin, StallEnd};
    return kinds.at(static_cast<std::size_t>(stored));
}

} // namespace

Files::Files(const analysis::Run& run, const analysis::OnDamage& on_damage, const TakeIndex& take) {
    const auto listed = trace_files_of(run.path());
    // While a run goes on, a shared file system may show its files out of order.
    if (!run.listing().running) {
        report_missing(listed, on_damage);
    }
    std::optional<std::string> run_id = run.listing().run_id;
    for (const model::SnapshotFile& file : listed) {
        try {
            const hdf5::TraceFile stored{file.path, file.packed};
            check_belongs(file, stored.index().header, run_id);
            run_id = stored.index().header.run;
            admit(file, stored.index());
            take(files_.size() - 1, stored.index());
        } catch (const Error& error) {
            on_damage(error.what());
        }
    }
}

void Files::admit(const model::SnapshotFile& stored, const model::TraceIndex& index) {
    File file{stored.path, stored.packed, index.header, paths_.adopt(index.paths), {}};
    for (const model::Site& site : index.sites) {
        const auto [known, is_new] = site_ids_.try_emplace(
            site.line > 0 ? std::tuple{site.file, site.function, std::int64_t{site.line}}
                          : std::tuple{site.module, std::string{}, site.offset},
            static_cast<SiteId>(sites_.size()));
        if (is_new) {
            sites_.push_back(site);
        }
        file.sites.push_back(known->second);
    }
    files_.push_back(std::move(file));
}

const hdf5::TraceFile& Files::opened(std::size_t file) const {
    const auto found = std::find_if(open_.begin(), open_.end(),
                                    [file](const auto& entry) { return entry.first == file; });
    if (found != open_.end()) {
        open_.splice(open_.begin(), open_, found);
        return found->second;
    }
    if (open_.size() == kMostOpenFiles) {
        open_.pop_back();
    }
    return open_
        .emplace_front(std::piecewise_construct, std::tuple{file},
                       std::tie(files_[file].path, files_[file].packed))
        .second;
}

std::vector<Event> Files::read(std::size_t file, const model::Segment& segment,
                               Nanoseconds offset) const {
    const File& ids = files_[file];
    const hdf5::TraceFile& stored = opened(file);
    if (stored.index().paths.size() != ids.paths.size() ||
        stored.index().sites.size() != ids.sites.size()) {
        throw Error{ids.path.string() + ": it has changed while it was being read"};
    }
    const model::Events rows = stored.read(segment);
    std::vector<Event> events;
    events.reserve(rows.events.size());
    auto transfer = rows.transfers.begin();
    for (const auto& [time, kind, path, site] : rows.events) {
        Event& event = events.emplace_back();
        event.time = time - offset;
        event.kind = kind_for(kind);
        event.ghost = kind == model::EventKind::GhostEnter || kind == model::EventKind::GhostExit;
        event.path = item(ids.paths, path);
        event.site = site == model::kNoSite ? site : item(ids.sites, site);
        if (event.has_transfer()) {
            event.transfer = *transfer++;
            event.transfer.posted -= offset;
        }
    }
    return events;
}

void check_files(const analysis::Run& run) {
    std::vector<std::vector<model::Segment>> segments;
    const Files files{run, run.on_damage(), [&](std::size_t /*file*/, const auto& index) {
                          segments.push_back(index.segments);
                      }};
    analysis::Progress progress{run.crew(), "reading the trace", segments.size()};
    for (std::size_t file = 0; file < segments.size(); ++file, progress.advance(1)) {
        try {
            for (const model::Segment& segment : segments[file]) {
                std::ignore = files.read(file, segment, 0);
            }
        } catch (const Error& error) {
            run.on_damage()(error.what());
        }
    }
}

} // namespace stepprof::trace
