#include "utils/cli/crew.hpp"

#include "analysis/query/profile_builder.hpp"
#include "analysis/run/packing.hpp"
#include "utils/base/host.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"
#include "utils/cli/console.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace stepprof::cli {
namespace {

analysis::Team* employed_team = nullptr;

class ProgressLine {
public:
    void operator()(const std::string& activity, std::size_t done, std::size_t files) {
        constexpr Nanoseconds first_delay = 500 * kMillisecond;
        constexpr Nanoseconds period = 100 * kMillisecond;
        constexpr std::size_t widest_activity = 45;
        const Nanoseconds now = monotonic_now();
        if (done == 0 && !is_shown_) {
            due_ = now + first_delay;
        } else if (done == files && std::exchange(is_shown_, false)) {
            show_progress("");
        } else if (done < files && now >= due_) {
            show_progress(fmt::format("{}: {}% of {}", elided(activity, widest_activity),
                                      100 * done / files,
                                      counted(static_cast<std::int64_t>(files), "file")));
            due_ = now + period;
            is_shown_ = true;
        }
    }

private:
    Nanoseconds due_ = 0;
    bool is_shown_ = false;
};

} // namespace

analysis::Crew crew() {
    return {static_cast<std::size_t>(std::max(1, usable_cores())), employed_team, ProgressLine{}};
}

void employ(analysis::Team* team) {
    employed_team = team;
}

std::span<const analysis::Job> jobs() {
    static constexpr std::array all{analysis::read_part_of_run, analysis::examine_files,
                                    analysis::copy_files};
    return all;
}

bool can_be_split(const std::vector<std::string>& words) {
    return !words.empty() && (words[0] == "report" || words[0] == "diff" || words[0] == "pack") &&
           std::find(words.begin(), words.end(), "--launch") == words.end();
}

} // namespace stepprof::cli
