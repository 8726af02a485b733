#include "analysis/query/top.hpp"
#include "analysis/render/json_values.hpp"
#include "analysis/viewer/parts.hpp"
#include "utils/base/text.hpp"

#include <cmath>

namespace stepprof::viewer {
namespace {

using Names = std::vector<std::string>;

/// A path of either run, with the sums of all that lies under it.
struct DiffNode {
    Names path;
    const analysis::DiffRow* row = nullptr;
    double before = 0;
    double after = 0;
};

/// Depth first. The exclusive times of a diff add up, so their sums are the inclusive ones.
std::vector<DiffNode> diff_tree(const analysis::DiffSection& section) {
    std::map<Names, DiffNode> nodes;
    for (const analysis::DiffRow& row : section.rows) {
        if (row.idle) {
            continue;
        }
        // The time outside every region is a frame beside the others, and not their root.
        Names path = row.path.empty() ? Names{""} : row.path;
        nodes[path].row = &row;
        for (; !path.empty(); path.pop_back()) {
            DiffNode& node = nodes[path];
            node.before += row.before.value_or(analysis::Cost{}).amount;
            node.after += row.after.value_or(analysis::Cost{}).amount;
        }
    }
    std::vector<DiffNode> tree;
    for (auto& [path, node] : nodes) {
        node.path = path;
        tree.push_back(std::move(node));
    }
    return tree;
}

Json change_json(const analysis::DiffRow& row) {
    const auto time = [](const std::optional<analysis::Cost>& cost) {
        return cost ? Json(std::llround(cost->amount)) : Json(nullptr);
    };
    const auto& ratio = row.judgement.ratio;
    return {{"before", time(row.before)},
            {"after", time(row.after)},
            {"change", std::llround(row.change())},
            {"effect", ratio ? Json(ratio->estimate - 1) : Json(nullptr)},
            {"verdict", word_for(row.judgement.verdict)}};
}

Json curve_json(const analysis::ScalingCurve& curve) {
    Json points = Json::array();
    for (const analysis::Scaling& point : curve.points) {
        points.push_back({{"workers", point.workers},
                          {"repeats", point.repeats},
                          {"elapsed", render::or_null(point.elapsed)},
                          {"speedup", render::or_null(point.speedup)},
                          {"efficiency", render::or_null(point.efficiency)},
                          {"loss", render::or_null(point.loss)}});
    }
    return points;
}

} // namespace

Json diff_part(const analysis::Diff& diff, const Detail& detail, RegionTable& regions) {
    std::vector<DiffNode> tree = diff_tree(diff.sections.front());
    const std::size_t all = tree.size();
    analysis::keep_costliest(tree, detail.paths,
                             [](const DiffNode& node) { return node.before + node.after; });
    Json rows = Json::array();
    std::vector<std::size_t> ancestors;
    for (const DiffNode& node : tree) {
        ancestors.resize(node.path.size() - 1);
        rows.push_back(
            {{"region", regions.index_of(node.path.back())},
             {"parent", ancestors.empty() ? Json(-1) : Json(ancestors.back())},
             {"before", std::llround(node.before)},
             {"after", std::llround(node.after)},
             {"self", change_json(node.row != nullptr ? *node.row : analysis::DiffRow{})}});
        ancestors.push_back(rows.size() - 1);
    }
    return {{"baseline", printable(diff.before.label)},
            {"elapsed", change_json(diff.sections.front().total)},
            {"rows", std::move(rows)},
            {"reduced", sentences({kept_of(tree.size(), all, "call path")})}};
}

Json speedup_part(analysis::Speedup speedup, const Detail& detail, RegionTable& regions) {
    const std::size_t all = speedup.sections.front().rows.size();
    analysis::keep_top(speedup, detail.speedup_paths);
    const std::vector<analysis::SpeedupRow>& kept = speedup.sections.front().rows;
    Json rows = Json::array();
    for (const analysis::SpeedupRow& row : kept) {
        Json path = Json::array();
        for (const std::string& name : row.path.empty() ? Names{""} : row.path) {
            path.push_back(regions.index_of(name));
        }
        if (!row.idle) {
            rows.push_back({{"path", std::move(path)}, {"points", curve_json(row.curve)}});
        }
    }
    return {{"over", printable(speedup.options.over)},
            {"weak", speedup.options.weak},
            {"whole", curve_json(speedup.runs)},
            {"rows", std::move(rows)},
            {"warnings", speedup.warnings},
            {"reduced", sentences({kept_of(kept.size(), all, "call path")})}};
}

} // namespace stepprof::viewer
