#include "utils/base/tau_metrics.hpp"

#include "utils/base/parse.hpp"

#include <algorithm>
#include <array>

namespace stepprof {
namespace {

std::vector<std::string> items_of_tau_list(std::string_view list) {
    const std::string_view separators = list.find_first_of(",|") < list.size() ? ",|^" : ":^";
    std::vector<std::string> items(1);
    for (std::size_t at = 0; at < list.size(); ++at) {
        if (list[at] == '\\' && at + 1 < list.size()) {
            items.back() += list[++at];
        } else if (list.substr(at).starts_with("::")) {
            items.back() += list.substr(at++, 2);
        } else if (separators.find(list[at]) < separators.size()) {
            items.emplace_back();
        } else {
            items.back() += list[at];
        }
    }
    return items;
}

} // namespace

bool is_tau_wall_clock(std::string_view metric) {
    constexpr auto clocks = std::to_array<std::string_view>(
        {"time", "get_time_of_day", "linux_timers", "clock_get_time", "p_wall_clock_time",
         "cray_timers", "bgl_timers", "bgp_timers", "bgq_timers", "tau_mpi_wtime"});
    return std::find(clocks.begin(), clocks.end(), lower_case(metric)) != clocks.end();
}

std::vector<std::string> counters_in_tau_metrics(std::string_view metrics) {
    constexpr std::string_view native = "PAPI_NATIVE";
    std::vector<std::string> counters;
    for (const std::string& item : items_of_tau_list(metrics)) {
        std::string_view name = trimmed(item);
        if (name.starts_with(native)) {
            name.remove_prefix(std::min(name.size(), native.size() + 1)); // With its "_" or ":".
        }
        if (!name.empty() && !is_tau_wall_clock(name)) {
            counters.emplace_back(name);
        }
    }
    return counters;
}

} // namespace stepprof
