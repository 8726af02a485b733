#include "analysis/run/run.hpp"

#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"

#include <fmt/format.h>

#include <map>

namespace stepprof::analysis {
namespace {

namespace fs = std::filesystem;
using model::Series;

void drop_process(model::Snapshot& snapshot, model::ProcessKey key) {
    const auto owned = [key](const auto& row) { return row.key.owner == key; };
    std::erase_if(snapshot.processes, [key](const auto& row) { return row.key == key; });
    std::erase_if(snapshot.notes, [key](const auto& row) { return row.owner == key; });
    std::erase_if(snapshot.threads, owned);
    std::erase_if(snapshot.samples, owned);
    std::erase_if(snapshot.values, owned);
    std::erase_if(snapshot.messages, owned);
    std::erase_if(snapshot.calls, owned);
}

/// Sees to it that each period of a process is read once, and finds the gaps.
class Sequence {
public:
    Sequence(const Listing& listing, Series series, OnDamage on_damage)
        : listing_{listing}, series_{series}, on_damage_{std::move(on_damage)} {}

    /// Takes out of the snapshot what has been read before.
    void admit(const model::SnapshotFile& file, model::Snapshot& snapshot) {
        const bool open = file.name.series == Series::Open;
        std::map<Span, std::set<Rank>> gaps;
        std::map<Span, std::set<Rank>> repeats;
        for (const model::Process& process : std::vector{snapshot.processes}) {
            std::int64_t& next = next_index_[{process.key, process.pid}];
            if (process.first_index < next) {
                repeats[{process.first_index, std::min(process.index, next - 1)}].insert(
                    process.key.rank);
                drop_process(snapshot, process.key);
                continue;
            }
            if (process.first_index > next) {
                gaps[{next, process.first_index - 1}].insert(process.key.rank);
            }
            next = process.index + 1;
        }
        // The file of the open interval may be older or newer than the latest finished one.
        if (open) {
            return;
        }
        for (const auto& [span, ranks] : repeats) {
            on_damage_(fmt::format("{}: {} in another file too", file.path.string(),
                                   describe(span, ranks)));
        }
        // While a run goes on, a shared file system may show its files out of order.
        if (listing_.running) {
            return;
        }
        for (const auto& [span, ranks] : gaps) {
            model::Header likely;
            likely.series = series_;
            likely.index = span.first;
            likely.collector = file.name.collector;
            on_damage_(fmt::format("{}: {} missing",
                                   (listing_.directory / snapshot_file_name(likely)).string(),
                                   describe(span, ranks)));
        }
    }

private:
    using Span = std::pair<std::int64_t, std::int64_t>;

    [[nodiscard]] std::string describe(Span span, const std::set<Rank>& ranks) const {
        const std::string_view word = model::word_for(series_);
        return span.first == span.second
                   ? fmt::format("{} {} of {} is", word, span.first, describe_ranks(ranks))
                   : fmt::format("{}s {} to {} of {} are", word, span.first, span.second,
                                 describe_ranks(ranks));
    }

    const Listing& listing_;
    Series series_;
    OnDamage on_damage_;
    /// The pid tells apart processes that collectors on different nodes have given the same number.
    std::map<std::pair<model::ProcessKey, std::int32_t>, std::int64_t> next_index_;
};

} // namespace

void reject_repeats(const fs::path& path, const Listing& listing) {
    throw Error{fmt::format("{} holds other runs; name one of them, such as {}", path.string(),
                            listing.repeats.front().string())};
}

Run::Run(fs::path path, Listing listing, OnDamage on_damage)
    : path_{std::move(path)}, listing_{std::move(listing)}, on_damage_{std::move(on_damage)} {
    if (!listing_.repeats.empty()) {
        reject_repeats(path_, listing_);
    }
    if (!listing_.claimed) {
        throw Error{path_.string() + ": not a run: it holds no interval-*.h5 files"};
    }
    // A run that was killed before its first file still has a state to tell.
    if (listing_.files.empty() && !listing_.running && !listing_.lost_collector) {
        SnapshotReader{std::nullopt, on_damage_}.check_ends(listing_, Series::Interval);
        const auto reason = read_file(path_ / kEmptyFileName);
        throw Error{path_.string() + ": the run is empty: nothing was recorded" +
                    (reason ? ": " + *reason : "")};
    }
}

Run Run::open(const fs::path& path, OnDamage on_damage) {
    Listing listing = list_directory(path);
    if (listing.repeats.size() == 1) {
        return open(listing.repeats.front(), std::move(on_damage));
    }
    return {path, std::move(listing), std::move(on_damage)};
}

std::vector<Run> Run::open_repeats(const fs::path& path, const OnDamage& on_damage) {
    Listing listing = list_directory(path);
    if (listing.repeats.empty()) {
        return {Run{path, std::move(listing), on_damage}};
    }
    std::vector<Run> runs;
    runs.reserve(listing.repeats.size());
    for (const fs::path& repeat : listing.repeats) {
        runs.push_back(open(repeat, on_damage));
    }
    return runs;
}

std::vector<std::string>
Run::for_each(Series series, const std::function<void(const model::Snapshot&)>& visit) const {
    std::vector<std::string> skipped;
    const OnDamage on_damage = [&](const std::string& problem) {
        on_damage_(problem);
        skipped.push_back(problem);
    };
    SnapshotReader reader{listing_.run_id, on_damage};
    Sequence sequence{listing_, series, on_damage};
    for (const model::SnapshotFile& file : listing_.files) {
        const bool wanted =
            (file.name.series == Series::Open ? Series::Interval : file.name.series) == series;
        if (auto snapshot = wanted ? reader.read(file) : std::nullopt) {
            sequence.admit(file, *snapshot);
            if (!snapshot->processes.empty()) {
                visit(*snapshot);
            }
        }
    }
    if (!listing_.running) {
        reader.check_ends(listing_, series);
    }
    return skipped;
}

} // namespace stepprof::analysis
