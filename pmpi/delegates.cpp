#include "pmpi/delegates.hpp"

#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::pmpi {
namespace {

namespace fs = std::filesystem;

constexpr Nanoseconds kPatience = 2 * kSecond;
constexpr Nanoseconds kPollPeriod = 10 * kMillisecond;

/// A candidate has a file named node-<digest>, and once it is ready one named rank-<rank>-<token>.
struct Roll {
    std::size_t candidates = 0;
    std::vector<std::string> ready;
};

Roll call_roll(const fs::path& folder) {
    Roll roll;
    for (const fs::directory_entry& entry : fs::directory_iterator{folder}) {
        const std::string name = entry.path().filename();
        roll.candidates += name.starts_with("node-") ? 1U : 0U;
        if (name.starts_with("rank-")) {
            roll.ready.push_back(name);
        }
    }
    return roll;
}

void propose_list(const fs::path& folder, const fs::path& list) noexcept {
    try {
        Roll roll = call_roll(folder);
        for (const Nanoseconds deadline = monotonic_now() + kPatience;
             roll.ready.size() < roll.candidates && monotonic_now() < deadline;
             roll = call_roll(folder)) {
            nap(kPollPeriod);
        }
        claim_file(list, joined(roll.ready, "\n"));
    } catch (const std::exception&) {
        // Another delegate's list may hold us all the same.
    }
}

std::vector<std::string> read_list(const fs::path& list) {
    std::string text;
    for (const Nanoseconds deadline = monotonic_now() + 2 * kPatience;
         (text = read_file(list).value_or("")).empty() && monotonic_now() < deadline;) {
        nap(kPollPeriod);
    }
    return split(text, '\n');
}

} // namespace

std::optional<Candidacy> stand_for_node(const char* run_directory, const char* node) noexcept {
    try {
        Candidacy candidacy{fs::path{run_directory} / ".stepprof-clocks" / job_key().value().text,
                            unique_name()};
        const fs::path seat =
            candidacy.folder / ("node-" + std::to_string(std::hash<std::string_view>{}(node)));
        fs::create_directories(candidacy.folder);
        return !fs::exists(seat) && claim_file(seat, "") ? std::optional{std::move(candidacy)}
                                                         : std::nullopt;
    } catch (const std::exception&) {
        return std::nullopt;
    }
}

std::vector<Rank> elect_delegates(const Candidacy& candidacy, const JobPlace& place) noexcept {
    try {
        const fs::path list = candidacy.folder / "list";
        const std::string own = "rank-" + std::to_string(place.rank) + "-" + candidacy.token;
        claim_file(candidacy.folder / own, "");
        propose_list(candidacy.folder, list);

        const std::vector<std::string> names = read_list(list);
        if (std::find(names.begin(), names.end(), own) == names.end()) {
            return {};
        }
        std::vector<Rank> ranks;
        for (const std::string& name : names) {
            const std::int64_t rank = to_integer(split(name, '-').at(1)).value_or(-1);
            if (rank < 0 || rank >= place.ranks) {
                return {};
            }
            ranks.push_back(static_cast<Rank>(rank));
        }
        std::sort(ranks.begin(), ranks.end());
        return std::adjacent_find(ranks.begin(), ranks.end()) == ranks.end() ? ranks
                                                                             : std::vector<Rank>{};
    } catch (const std::exception&) {
        return {};
    }
}

} // namespace stepprof::pmpi
