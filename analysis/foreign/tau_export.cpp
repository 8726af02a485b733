#include "analysis/foreign/exporters.hpp"
#include "analysis/foreign/tau_names.hpp"
#include "analysis/foreign/tau_profile.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace stepprof::foreign {
namespace {

using analysis::Profile;
using analysis::Row;
using analysis::Section;

/// A counter's position, or nothing for the time.
using TauMetric = std::optional<std::size_t>;

std::string xml_attribute(std::string_view name, std::string_view value) {
    return fmt::format("<attribute><name>{}</name><value>{}</value></attribute>",
                       xml_text(printable(name)), xml_text(printable(value)));
}

std::string xml_metadata(const analysis::Overview& overview, const std::string& metric) {
    std::string text =
        xml_attribute("Metric Name", metric) + xml_attribute(kTauNamesKey, "%XX stands for a byte");
    if (!overview.measured.calls) {
        text += xml_attribute(kTauCallsKey, "not measured");
    }
    if (overview.first) {
        text += xml_attribute("Command Line", overview.first->command) +
                xml_attribute("CPU Type", overview.first->cpu);
    }
    for (const auto* pairs : {&overview.metadata, &overview.params}) {
        for (const auto& [key, value] : *pairs) {
            text += key != "Metric Name" ? xml_attribute(key, value) : "";
        }
    }
    return "<metadata>" + text + "</metadata>";
}

/// The rows of one thread for one metric.
class TauRows {
public:
    explicit TauRows(TauMetric metric) : metric_{metric} {}

    /// A row whose counter was not measured is left out, since TAU would show any figure as real.
    void add(const Profile& profile, const Row& row, std::int64_t callees) {
        if (metric_ && !row.counters[*metric_]) {
            return;
        }
        std::vector<std::string> frames = profile.names(row);
        std::transform(frames.begin(), frames.end(), frames.begin(), escape_tau_name);
        const bool mpi = profile.paths[row.path].name.starts_with("MPI_");
        const auto count = metric_ ? row.counters[*metric_] : std::nullopt;
        text_ += fmt::format("\"{}\" {} {} {} {} 0 GROUP=\"{}{}\"\n",
                             frames.empty() ? std::string{kTauOutside} : joined(frames, " => "),
                             row.calls, callees,
                             count ? std::to_string(count->exclusive) : microseconds(row.exclusive),
                             count ? std::to_string(count->inclusive) : microseconds(row.inclusive),
                             frames.size() > 1 ? "TAU_CALLPATH|" : "", mpi ? "MPI" : "TAU_USER");
        ++count_;
    }

    [[nodiscard]] std::size_t count() const { return count_; }
    [[nodiscard]] const std::string& text() const { return text_; }

private:
    static std::string microseconds(Nanoseconds time) {
        return fmt::format("{}.{:03}", time / kMicrosecond, time % kMicrosecond);
    }

    TauMetric metric_;
    std::string text_;
    std::size_t count_ = 0;
};

TauRows timer_rows(const Profile& tree, const Profile& flat, std::size_t section,
                   TauMetric metric) {
    std::map<model::PathId, std::int64_t> calls_from_path;
    std::map<std::string, std::int64_t> calls_from_region;
    for (const Row& row : tree.sections[section].rows) {
        if (const model::PathId parent = tree.paths[row.path].parent; parent > model::kEmptyPath) {
            calls_from_path[parent] += row.calls;
            calls_from_region[tree.paths[parent].name] += row.calls;
        }
    }
    TauRows rows{metric};
    for (const Row& row : flat.sections[section].rows) {
        rows.add(flat, row,
                 row.path != model::kEmptyPath ? calls_from_region[flat.paths[row.path].name] : 0);
    }
    for (const Row& row : tree.sections[section].rows) {
        if (tree.paths[row.path].parent > model::kEmptyPath) {
            rows.add(tree, row, calls_from_path[row.path]);
        }
    }
    return rows;
}

/// The spread of a value is not recorded, so the sum of squares is that of equal values.
std::string event_rows(const Section& section) {
    std::string text = fmt::format("{} userevents\n# eventname numevents max min mean sumsqr\n",
                                   section.values.size());
    for (const model::Value& value : section.values) {
        const double mean = value.sum / static_cast<double>(value.count);
        text += fmt::format("\"{}\" {} {} {} {} {}\n", escape_tau_name(value.name), value.count,
                            value.max, value.min, mean, mean * value.sum);
    }
    return section.values.empty() ? "" : text;
}

std::string fit_for_a_file(std::string name) {
    std::replace_if(
        name.begin(), name.end(),
        [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
    return name;
}

} // namespace

void write_tau(const analysis::Reading& tree, const Profile& flat, const WriteFile& write) {
    std::vector<std::pair<std::string, TauMetric>> metrics;
    if (flat.measured.times) {
        metrics.emplace_back("TIME", std::nullopt);
    }
    for (std::size_t i = 0; i < flat.counters.size(); ++i) {
        metrics.emplace_back(flat.counters[i], i);
    }
    std::set<std::string> folders;
    for (const auto& [name, metric] : metrics) {
        std::string folder = metrics.size() > 1 ? "MULTI__" + fit_for_a_file(name) : "";
        while (!folders.insert(folder).second) {
            folder += '_';
        }
        const std::string metadata = xml_metadata(tree.overview, name);
        for (std::size_t i = 0; i < flat.sections.size(); ++i) {
            const analysis::Group& group = flat.sections[i].group;
            const TauRows rows = timer_rows(tree.profile, flat, i, metric);
            write(std::filesystem::path{folder} /
                      fmt::format("profile.{}.{}.{}", group.rank, group.process, group.thread),
                  fmt::format("{} templated_functions_MULTI_{}\n"
                              "# Name Calls Subrs Excl Incl ProfileCalls # {}\n{}0 aggregates\n{}",
                              rows.count(), fit_for_a_file(name), metadata, rows.text(),
                              event_rows(flat.sections[i])));
        }
    }
}

} // namespace stepprof::foreign
