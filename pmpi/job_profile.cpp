#include "pmpi/job_profile.hpp"

#include "utils/base/error.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::pmpi {
namespace {

// The ranks of a job have one byte order, so figures travel as they lie in memory.

template <class... Fields>
void put(std::string& bytes, const Fields&... fields) {
    (bytes.append(reinterpret_cast<const char*>(&fields), sizeof fields), ...);
}

std::string_view take_bytes(std::string_view& bytes, std::size_t size) {
    if (size > bytes.size()) {
        throw Error{"a profile is cut short"};
    }
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
}

template <class... Fields>
void take(std::string_view& bytes, Fields&... fields) {
    (take_bytes(bytes, sizeof fields).copy(reinterpret_cast<char*>(&fields), sizeof fields), ...);
}

} // namespace

JobProfile::JobProfile(Rank rank, const std::vector<LiveThread>& before,
                       const std::vector<LiveThread>& now) {
    const LiveThread unborn;
    std::vector<Nanoseconds> slowest;
    for (std::size_t thread = 0; thread < now.size(); ++thread) {
        add_thread(thread < before.size() ? before[thread] : unborn, now[thread], slowest);
    }
    for (std::size_t position = 0; position < paths_.size(); ++position) {
        paths_[position].time = TimeSpread::of(rank, slowest[position]);
    }
    if (!now.empty()) {
        ranks_ = 1;
        first_rank_ = rank;
    }
}

void JobProfile::add_thread(const LiveThread& before, const LiveThread& now,
                            std::vector<Nanoseconds>& slowest) {
    struct Rise {
        std::int64_t calls = 0;
        Nanoseconds inclusive = 0;
        bool used = false;
        Position position = kNoParent;
    };
    std::vector<Rise> rises(now.size());
    for (std::size_t node = now.size(); node-- > 1;) {
        const LiveNode earlier = node < before.size() ? before[node] : LiveNode{};
        Rise& rise = rises[node];
        rise.calls = now[node].calls - earlier.calls;
        rise.inclusive += now[node].exclusive - earlier.exclusive;
        rise.used |= rise.calls > 0 || rise.inclusive > 0;
        rises[now[node].parent].inclusive += rise.inclusive;
        rises[now[node].parent].used |= rise.used;
    }
    // Several nodes may have one path.
    std::map<Position, Nanoseconds> times;
    for (std::size_t node = 1; node < now.size(); ++node) {
        if (Rise& rise = rises[node]; rise.used) {
            rise.position = intern(rises[now[node].parent].position, now[node].name);
            paths_[static_cast<std::size_t>(rise.position)].calls += rise.calls;
            times[rise.position] += rise.inclusive;
        }
    }
    slowest.resize(paths_.size());
    for (const auto& [position, time] : times) {
        Nanoseconds& longest = slowest[static_cast<std::size_t>(position)];
        longest = std::max(longest, time);
    }
}

JobProfile::Position JobProfile::intern(Position parent, std::string_view name) {
    const auto [known, added] =
        positions_.try_emplace({parent, std::string{name}}, static_cast<Position>(paths_.size()));
    if (added) {
        paths_.push_back({parent, std::string{name}, 0, TimeSpread::absent(first_rank_)});
    }
    return known->second;
}

void JobProfile::merge(const JobProfile& other) {
    if (other.ranks_ == 0) {
        return;
    }
    std::vector<bool> shared(paths_.size());
    std::vector<Position> positions;
    positions.reserve(other.paths_.size());
    for (const Path& path : other.paths_) {
        const Position parent =
            path.parent == kNoParent ? kNoParent : positions[static_cast<std::size_t>(path.parent)];
        const auto own =
            static_cast<std::size_t>(positions.emplace_back(intern(parent, path.name)));
        paths_[own].calls += path.calls;
        paths_[own].time.add(path.time);
        if (own < shared.size()) {
            shared[own] = true;
        }
    }
    for (std::size_t own = 0; own < shared.size(); ++own) {
        paths_[own].time.add(shared[own] ? TimeSpread{} : TimeSpread::absent(other.first_rank_));
    }
    first_rank_ = ranks_ > 0 ? std::min(first_rank_, other.first_rank_) : other.first_rank_;
    ranks_ += other.ranks_;
}

std::string JobProfile::encode() const {
    std::string bytes;
    put(bytes, ranks_, first_rank_);
    for (const auto& [parent, name, calls, time] : paths_) {
        put(bytes, parent, calls, time.entered, time.fastest, time.slowest, time.min, time.max,
            time.sum, static_cast<std::uint32_t>(name.size()));
        bytes += name;
    }
    return bytes;
}

JobProfile JobProfile::decode(std::string_view bytes) {
    JobProfile profile;
    take(bytes, profile.ranks_, profile.first_rank_);
    while (!bytes.empty()) {
        Position parent = kNoParent;
        std::int64_t calls = 0;
        TimeSpread time;
        std::uint32_t size = 0;
        take(bytes, parent, calls, time.entered, time.fastest, time.slowest, time.min, time.max,
             time.sum, size);
        const auto count = std::ssize(profile.paths_);
        if (profile.ranks_ < 1 || parent < kNoParent || parent >= count ||
            profile.intern(parent, take_bytes(bytes, size)) != count) {
            throw Error{"a profile is not a tree"};
        }
        profile.paths_.back().calls = calls;
        profile.paths_.back().time = time;
    }
    return profile;
}

std::optional<JobProfile::Position> JobProfile::child(Position parent,
                                                      std::string_view name) const {
    const auto found = positions_.find({parent, std::string{name}});
    return found != positions_.end() ? std::optional{found->second} : std::nullopt;
}

std::optional<JobProfile::Position> JobProfile::find(std::string_view path, Position parent) const {
    for (auto slash = path.find('/'); slash != std::string_view::npos;
         slash = path.find('/', slash + 1)) {
        if (const auto outer = child(parent, path.substr(0, slash))) {
            if (const auto found = find(path.substr(slash + 1), *outer)) {
                return found;
            }
        }
    }
    return child(parent, path);
}

} // namespace stepprof::pmpi
