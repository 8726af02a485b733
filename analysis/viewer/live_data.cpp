#include "analysis/viewer/live_data.hpp"

#include "analysis/render/json_values.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <utility>

namespace stepprof::viewer {
namespace {

/// Only the file of an open interval is ever replaced. The others just grow in number.
std::string fingerprint_of(const analysis::Run& run) {
    const auto changed = [](const std::filesystem::path& path) {
        std::error_code gone;
        return std::to_string(
            std::filesystem::last_write_time(path, gone).time_since_epoch().count());
    };
    const analysis::Listing& listing = run.listing();
    std::string text = fmt::format("{} {} {};", listing.run_id.value_or(""), listing.files.size(),
                                   listing.running);
    for (const model::SnapshotFile& file : listing.files) {
        if (file.name.series == model::Series::Open) {
            text += changed(file.path);
        }
    }
    return text + changed(run.path() / model::kTraceFolder);
}

} // namespace

LiveData::LiveData(Open open, Make make) : open_{std::move(open)}, make_{std::move(make)} {
    try {
        refresh();
    } catch (const Error& error) {
        if (!running_) {
            throw;
        }
        problem_ = printable(error.what());
    }
}

void LiveData::refresh() {
    // The server may share its cores with the job, so it reads for a fifth of the time at most.
    constexpr int rest_per_work = 4;
    const auto began = std::chrono::steady_clock::now();
    if (began < rested_) {
        return;
    }
    const std::vector<Operand> operands = open_();
    std::string fingerprint;
    running_ = false;
    for (const Operand& operand : operands) {
        for (const analysis::Run& run : operand.runs) {
            fingerprint += fingerprint_of(run);
            running_ |= run.listing().running;
        }
    }
    if (std::exchange(fingerprint_, fingerprint) == fingerprint) {
        return;
    }
    page_ = make_(operands);
    problem_.reset();
    ++version_;
    const auto ended = std::chrono::steady_clock::now();
    rested_ = ended + rest_per_work * (ended - began);
}

std::string LiveData::update_since(std::string_view version) {
    const std::scoped_lock lock{mutex_};
    try {
        refresh();
    } catch (const Error& error) {
        problem_ = printable(error.what());
    }
    return fmt::format(R"({{"version":{},"running":{},"problem":{},"page":{}}})", version_,
                       running_, render::or_null(problem_).dump(),
                       version == std::to_string(version_) ? std::string_view{"null"} : page_);
}

} // namespace stepprof::viewer
