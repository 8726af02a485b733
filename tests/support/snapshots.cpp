#include "tests/support/snapshots.hpp"

#include "analysis/foreign/exporters.hpp"
#include "analysis/foreign/mpi_category.hpp"
#include "utils/base/parse.hpp"

namespace stepprof::test {

model::Snapshot snapshot_of(const Label& label, const std::vector<Spent>& spent) {
    model::Snapshot snapshot;
    snapshot.header.run = "run";
    snapshot.header.collector = "node" + std::to_string(label.rank);
    snapshot.header.index = label.index;
    snapshot.header.ranks = label.ranks;

    model::Process& process = snapshot.processes.emplace_back();
    process.key.rank = label.rank;
    process.first_index = process.index = label.index;
    process.ending = label.phase.empty() ? model::Ending::Exit : model::Ending::Dump;
    process.phase = label.phase;
    process.step = label.step;
    process.command = "./solver";

    model::PathTable paths;
    std::map<int, Nanoseconds> elapsed;
    for (const Spent& entry : spent) {
        model::Sample& sample = snapshot.samples.emplace_back();
        sample.key = {process.key, entry.thread};
        for (const std::string& name :
             entry.path.empty() ? std::vector<std::string>{} : split(entry.path, '/')) {
            sample.path = paths.intern({sample.path, name, foreign::category_by_name(name), "", 0});
        }
        sample.calls = entry.path.empty() ? 0 : entry.calls;
        sample.exclusive = entry.exclusive;
        process.end = std::max(process.end, elapsed[entry.thread] += entry.exclusive);
    }
    for (const auto& [thread, time] : elapsed) {
        snapshot.threads.push_back({{process.key, thread}, time, time, model::kEmptyPath, 0});
    }
    process.node_cores = process.cores = process.workers =
        static_cast<std::int32_t>(elapsed.size());
    snapshot.paths = paths.all();
    return snapshot;
}

analysis::Reading reading_of(const std::vector<model::Snapshot>& snapshots,
                             const analysis::Query& query) {
    analysis::OverviewBuilder overview;
    analysis::ProfileBuilder profile{query};
    for (const model::Snapshot& snapshot : snapshots) {
        overview.add(snapshot);
        profile.add(snapshot);
    }
    return {overview.finish({}), std::move(profile).finish()};
}

std::map<std::string, std::string> tau_files_of(const std::vector<model::Snapshot>& snapshots) {
    analysis::Query query;
    query.by.process = query.by.thread = true;
    const analysis::Reading tree = reading_of(snapshots, query);
    query.flat = true;
    std::map<std::string, std::string> files;
    foreign::write_tau(
        tree, reading_of(snapshots, query).profile,
        [&files](const auto& name, std::string_view contents) { files[name] = contents; });
    return files;
}

} // namespace stepprof::test
