#include "tests/support/scripted_trace.hpp"

#include "analysis/foreign/mpi_category.hpp"
#include "dump/hdf5/snapshot_file.hpp"
#include "utils/base/error.hpp"

namespace stepprof::test {
namespace {

using model::EventKind;

constexpr int kScriptedLines = 50;

model::TraceIndex index_for(Rank rank, Rank ranks, std::size_t number) {
    model::TraceIndex index;
    index.header.run = "run";
    index.header.series = model::Series::Trace;
    index.header.index = static_cast<std::int64_t>(number);
    index.header.collector = "node" + std::to_string(rank);
    index.header.ranks = ranks;
    for (int line = 1; line <= kScriptedLines; ++line) {
        index.sites.push_back({"solver", line, "main", "solver.c", line});
    }
    return index;
}

Category scripted_category(const std::string& name) {
    return name == "lock"             ? Category::Lock
           : name == "omp wait"       ? Category::OpenMpWait
           : name.starts_with("MPI_") ? foreign::category_by_name(name)
                                      : Category::User;
}

} // namespace

ScriptedThread::ScriptedThread(model::ThreadKey key, Rank ranks, model::PathTable& paths)
    : ranks_{ranks}, paths_{&paths}, segments_(1) {
    segments_.back().first.key = key;
}

void ScriptedThread::add(Nanoseconds time, EventKind kind, bool has_site) {
    auto& [segment, rows] = segments_.back();
    rows.events.push_back({time, kind, open_.empty() ? model::kEmptyPath : open_.back().path,
                           has_site ? site_ : model::kNoSite});
    segment.end = time;
}

void ScriptedThread::transfer(Nanoseconds time, EventKind kind, model::Transfer transfer) {
    const bool is_message = kind != EventKind::Collective;
    transfer.number = numbers_[{kind, is_message ? transfer.peer : 0, transfer.tag}]++;
    add(time, kind, true);
    segments_.back().second.transfers.push_back(transfer);
}

ScriptedThread& ScriptedThread::enter(Nanoseconds time, const std::string& name) {
    const model::PathId parent = open_.empty() ? model::kEmptyPath : open_.back().path;
    open_.push_back(
        {time, EventKind::Enter, paths_->intern({parent, name, scripted_category(name), "", 0})});
    add(time, EventKind::Enter);
    return *this;
}

ScriptedThread& ScriptedThread::exit(Nanoseconds time) {
    add(time, EventKind::Exit, is_mpi((*paths_)[open_.back().path].category));
    open_.pop_back();
    return *this;
}

ScriptedThread& ScriptedThread::call(Nanoseconds begin, Nanoseconds end, const std::string& name) {
    return enter(begin, name).exit(end);
}

ScriptedThread& ScriptedThread::stall(Nanoseconds begin, Nanoseconds end) {
    add(begin, EventKind::StallBegin);
    add(end, EventKind::StallEnd);
    return *this;
}

ScriptedThread& ScriptedThread::cut(Nanoseconds time, Seam seam) {
    const std::vector<model::Event> open = open_;
    for (; !open_.empty(); open_.pop_back()) {
        add(time, EventKind::GhostExit);
    }
    model::Segment next = segments_.back().first;
    segments_.back().first.end = time;
    next.begin = next.end = time + seam.gap;
    next.lost = seam.lost;
    next.interval += seam.next_interval ? 1 : 0;
    ++next.sequence;
    segments_.emplace_back(next, model::Events{});
    for (const model::Event& entry : open) {
        open_.push_back(entry);
        add(next.begin, EventKind::GhostEnter);
    }
    return *this;
}

ScriptedThread& ScriptedThread::sends(Rank to, int tag) {
    transfer(segments_.back().first.end, EventKind::Send,
             {.peer = to, .tag = tag, .bytes = 8, .posted = open_.back().time});
    return *this;
}

ScriptedThread& ScriptedThread::receives(Nanoseconds time, Rank from, int tag,
                                         std::optional<Nanoseconds> posted) {
    transfer(time, EventKind::Receive,
             {.peer = from, .tag = tag, .bytes = 8, .posted = posted.value_or(open_.back().time)});
    return *this;
}

ScriptedThread& ScriptedThread::gathers(Nanoseconds time, Rank root, std::int64_t bytes) {
    transfer(time, EventKind::Collective,
             {.peer = root, .bytes = bytes, .posted = open_.back().time, .members = ranks_});
    return *this;
}

ScriptedThread& ScriptedThread::send(Nanoseconds begin, Nanoseconds end, Rank to, int tag) {
    return enter(begin, "MPI_Send").sends(to, tag).exit(end);
}

ScriptedThread& ScriptedThread::receive(Nanoseconds begin, Nanoseconds end, Rank from, int tag) {
    return enter(begin, "MPI_Recv").receives(end, from, tag).exit(end);
}

ScriptedThread& ScriptedThread::collective(Nanoseconds begin, Nanoseconds end,
                                           const std::string& name, Rank root, std::int64_t bytes) {
    return enter(begin, name).gathers(end, root, bytes).exit(end);
}

ScriptedThread& ScriptedThread::at_line(int line) {
    site_ = line - 1;
    return *this;
}

std::vector<std::pair<model::Segment, model::Events>> ScriptedThread::segments() const {
    auto segments = segments_;
    for (auto& [segment, rows] : segments) {
        segment.event_cost = event_cost;
        segment.events = std::ssize(rows.events);
        segment.transfers = std::ssize(rows.transfers);
    }
    return segments;
}

ScriptedThread& ScriptedTrace::rank(Rank rank, int thread) {
    const model::ThreadKey key{{rank, 0}, thread};
    return threads_.try_emplace(key, key, ranks_, paths_).first->second;
}

std::vector<ScriptedTrace::File> ScriptedTrace::files() const {
    std::vector<File> files;
    std::map<std::pair<Rank, std::size_t>, std::size_t> positions;
    for (const auto& [key, thread] : threads_) {
        std::size_t number = 0;
        for (auto& [segment, rows] : thread.segments()) {
            const auto [position, is_new] =
                positions.try_emplace({key.owner.rank, number}, files.size());
            if (is_new) {
                files.emplace_back(index_for(key.owner.rank, ranks_, number), model::Events{});
            }
            auto& [index, all] = files[position->second];
            segment.first_event = std::ssize(all.events);
            segment.first_transfer = std::ssize(all.transfers);
            index.paths = paths_.all();
            index.segments.push_back(segment);
            all.events.insert(all.events.end(), rows.events.begin(), rows.events.end());
            all.transfers.insert(all.transfers.end(), rows.transfers.begin(), rows.transfers.end());
            ++number;
        }
    }
    return files;
}

void ScriptedTrace::write(const std::vector<File>& files) const {
    for (const auto& [index, rows] : files) {
        directory.write(std::filesystem::path{model::kTraceFolder} /
                            snapshot_file_name(index.header),
                        hdf5::encode_trace(index, rows));
    }
    auto labels = labels_;
    labels.emplace_back("", 0);
    for (Rank rank = 0; rank < ranks_; ++rank) {
        std::int64_t index = 0;
        for (const auto& [phase, step] : labels) {
            const model::Snapshot snapshot =
                snapshot_of({index++, phase, step, rank, ranks_}, {{"", 1}});
            directory.write(snapshot_file_name(snapshot.header), hdf5::encode_snapshot(snapshot));
        }
    }
}

trace::Trace ScriptedTrace::open(const trace::Query& query) const {
    const analysis::OnDamage refuse = [](const std::string& problem) { throw Error{problem}; };
    return {analysis::Run::open(directory.path(), refuse), query, refuse};
}

} // namespace stepprof::test
