#include "analysis/run/sequence.hpp"

#include "dump/model/words.hpp"

#include <fmt/format.h>

namespace stepprof::analysis {
namespace {

using model::Series;
using Span = std::pair<std::int64_t, std::int64_t>;

void drop_process(model::Snapshot& snapshot, model::ProcessKey key) {
    const auto owned = [key](const auto& row) { return row.key.owner == key; };
    std::erase_if(snapshot.processes, [key](const auto& row) { return row.key == key; });
    std::erase_if(snapshot.notes, [key](const auto& row) { return row.owner == key; });
    std::erase_if(snapshot.hits, [key](const auto& row) { return row.owner == key; });
    std::erase_if(snapshot.estimates, owned);
    std::erase_if(snapshot.threads, owned);
    std::erase_if(snapshot.samples, owned);
    std::erase_if(snapshot.values, owned);
    std::erase_if(snapshot.messages, owned);
    std::erase_if(snapshot.calls, owned);
}

std::string describe(Series series, Span span, const std::set<Rank>& ranks) {
    const std::string_view word = model::word_for(series);
    return span.first == span.second
               ? fmt::format("{} {} of {} is", word, span.first, describe_ranks(ranks))
               : fmt::format("{}s {} to {} of {} are", word, span.first, span.second,
                             describe_ranks(ranks));
}

} // namespace

void Sequence::admit(const Listing& listing, const model::SnapshotFile& file,
                     model::Snapshot& snapshot) {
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
                               describe(file.name.series, span, ranks)));
    }
    // While a run goes on, a shared file system may show its files out of order.
    if (listing.running) {
        return;
    }
    for (const auto& [span, ranks] : gaps) {
        model::Header likely;
        likely.series = file.name.series;
        likely.index = span.first;
        likely.collector = file.name.collector;
        on_damage_(fmt::format("{}: {} missing",
                               (listing.directory / snapshot_file_name(likely)).string(),
                               describe(file.name.series, span, ranks)));
    }
}

} // namespace stepprof::analysis
