#include "analysis/run/sequence.hpp"

#include "dump/model/words.hpp"

#include <fmt/format.h>

#include <utility>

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

Range Sequence::trimmed(Range gap, const std::string& collector) const {
    if (const auto unread = unread_.find(collector); unread != unread_.end()) {
        for (const Range& periods : unread->second) {
            gap.first = periods.contains(gap.first) ? periods.last + 1 : gap.first;
            gap.last = periods.contains(gap.last) ? periods.first - 1 : gap.last;
        }
    }
    return gap;
}

bool follow_on(Sequence::Places& places, const Sequence::Places& later) {
    bool is_seamless = true;
    for (const auto& [process, place] : later) {
        is_seamless &= place.from.contains(std::exchange(places[process].next, place.next));
    }
    return is_seamless;
}

void Sequence::admit(const Listing& listing, const model::SnapshotFile& file,
                     model::Snapshot& snapshot) {
    const bool open = file.name.series == Series::Open;
    std::map<Span, std::set<Rank>> gaps;
    std::map<Span, std::set<Rank>> repeats;
    std::vector<model::ProcessKey> repeated;
    for (const model::Process& process : snapshot.processes) {
        const auto [place, is_new] = places_.try_emplace({process.key, process.pid});
        std::int64_t& next = place->second.next;
        if (is_new && resumes_) {
            next = process.first_index;
            const Range before = trimmed({-1, next - 1}, file.name.collector);
            place->second.from = {listing.running ? 0 : before.last + 1, next};
        }
        if (process.first_index < next) {
            repeats[{process.first_index, std::min(process.index, next - 1)}].insert(
                process.key.rank);
            repeated.push_back(process.key);
            continue;
        }
        if (const Range gap = trimmed({next, process.first_index - 1}, file.name.collector);
            gap.first <= gap.last) {
            gaps[{gap.first, gap.last}].insert(process.key.rank);
        }
        next = process.index + 1;
    }
    for (const model::ProcessKey key : repeated) {
        drop_process(snapshot, key);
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
