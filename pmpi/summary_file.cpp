#include "pmpi/summary_file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/text.hpp"

#include <array>
#include <atomic>
#include <cstdio>

namespace stepprof::pmpi {
namespace {

namespace fs = std::filesystem;

std::string json_string(std::string_view text) {
    std::string quoted = "\"";
    for (const char letter : printable(text)) {
        quoted.append(letter == '"' || letter == '\\' ? 1 : 0, '\\').append(1, letter);
    }
    return quoted + '"';
}

std::string json_field(const char* name, std::int64_t number) {
    return ",\"" + std::string{name} + "\":" + std::to_string(number);
}

std::string summary_json(const Summary& summary, const char* phase, std::int64_t step) {
    const JobProfile& job = summary.job;
    std::string text = "{\"phase\":" + (phase != nullptr ? json_string(phase) : "null") +
                       json_field("step", step) + json_field("ranks", summary.size) +
                       json_field("recorded_ranks", job.ranks()) + ",\"rows\":[";
    std::vector<std::string> names;
    names.reserve(job.paths().size());
    for (const auto& [parent, name, calls, time] : job.paths()) {
        text += names.empty() ? "\n" : ",\n";
        names.push_back(
            (parent == JobProfile::kNoParent ? "" : names[static_cast<std::size_t>(parent)] + ",") +
            json_string(name));
        text += "{\"path\":[" + names.back() + "]" + json_field("calls", calls) +
                json_field("ranks", time.entered) + json_field("rank_min_ns", time.min) +
                json_field("rank_mean_ns", time.sum / job.ranks()) +
                json_field("rank_max_ns", time.max) + json_field("fastest_rank", time.fastest) +
                json_field("slowest_rank", time.slowest) + "}";
    }
    return text + "]}\n";
}

} // namespace

void write_summary(const fs::path& run, const Summary& summary, const char* phase,
                   std::int64_t step) {
    const fs::path folder = run / "summaries";
    if (std::error_code error; !fs::create_directory(folder, error) && error) {
        throw system_failure("cannot create " + folder.string(), error.value());
    }
    const std::string text = summary_json(summary, phase, step);
    // The first rank of another communicator, or of an earlier job, may have taken a number.
    static constinit std::atomic<long> next{0};
    for (;;) {
        std::array<char, 48> name{};
        std::snprintf(name.data(), name.size(), "summary-%06ld.json", next++);
        if (std::error_code ignored;
            !fs::exists(folder / name.data(), ignored) && claim_file(folder / name.data(), text)) {
            return;
        }
    }
}

} // namespace stepprof::pmpi
