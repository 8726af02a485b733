#include "analysis/render/json_values.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

namespace stepprof::viewer {
namespace {

Json with_volume(Json fields, const analysis::Volume& volume) {
    fields["messages"] = volume.messages;
    fields["bytes"] = volume.bytes;
    return fields;
}

} // namespace

Json traffic_part(const analysis::Traffic& traffic, const Detail& detail) {
    constexpr std::size_t listed_pairs = 10;
    if (traffic.pairs.empty()) {
        return nullptr;
    }
    const Blocks blocks{static_cast<std::size_t>(traffic.ranks), detail.matrix_side};
    const auto block_of = [&blocks](Rank rank) {
        return blocks.of(static_cast<std::size_t>(rank));
    };
    std::map<std::pair<std::size_t, std::size_t>, analysis::Volume> sums;
    analysis::Volume outside;
    for (const auto& [from, to, volume] : traffic.pairs) {
        const bool inside = to != kOutsideWorld && std::max(from, to) < traffic.ranks;
        (inside ? sums[{block_of(from), block_of(to)}] : outside) += volume;
    }

    Json part{{"ranks", Json::array()},
              {"cells", Json::array()},
              {"pairs", Json::array()},
              {"sizes", Json::array()},
              {"total", with_volume({}, traffic.total)},
              {"reduced", Json::array()}};
    for (std::size_t block = 0; block < blocks.count(); ++block) {
        part["ranks"].push_back({{"first", blocks.first(block)}, {"last", blocks.last(block)}});
    }
    for (const auto& [ends, volume] : sums) {
        part["cells"].push_back({ends.first, ends.second, volume.messages, volume.bytes});
    }
    for (const auto& [from, to, volume] : analysis::top_pairs(traffic, listed_pairs)) {
        part["pairs"].push_back(with_volume(
            {{"from", from}, {"to", to != kOutsideWorld ? Json(to) : Json(nullptr)}}, volume));
    }
    for (const auto& [size, volume] : traffic.sizes) {
        part["sizes"].push_back(with_volume(
            {{"least", least_size_of(size)}, {"greatest", greatest_size_of(size)}}, volume));
    }
    if (blocks.width() > 1) {
        part["reduced"].push_back(
            fmt::format("A cell is the sum over {0} senders and {0} receivers.", blocks.width()));
    }
    if (outside.messages > 0) {
        part["reduced"].push_back("The matrix leaves out " + counted(outside.messages, "message") +
                                  " to processes outside MPI_COMM_WORLD.");
    }
    return part;
}

} // namespace stepprof::viewer
