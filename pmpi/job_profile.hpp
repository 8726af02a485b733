#pragma once

// The call paths of some ranks, as the reduction passes them on. It knows nothing of MPI.

#include "libprof/bindings/bridge_profile.hpp"
#include "utils/base/time_spread.hpp"

#include <map>
#include <optional>
#include <string>

namespace stepprof::pmpi {

class JobProfile {
public:
    using Position = std::int32_t;
    static constexpr Position kNoParent = -1;

    struct Path {
        Position parent = kNoParent; ///< A lower position.
        std::string name;
        std::int64_t calls = 0;
        TimeSpread time = {};
    };

    /// Of no rank.
    JobProfile() = default;

    /// What one rank has done between two readings of it.
    JobProfile(Rank rank, const std::vector<LiveThread>& before,
               const std::vector<LiveThread>& now);

    /// Takes in other ranks, whatever paths they have.
    void merge(const JobProfile& other);

    [[nodiscard]] std::string encode() const;
    /// Throws an Error unless it is what encode() gives.
    static JobProfile decode(std::string_view bytes);

    [[nodiscard]] std::int32_t ranks() const { return ranks_; }
    /// Negative if there is none.
    [[nodiscard]] Rank first_rank() const { return first_rank_; }
    [[nodiscard]] const std::vector<Path>& paths() const { return paths_; }
    [[nodiscard]] const Path& at(Position position) const {
        return paths_[static_cast<std::size_t>(position)];
    }

    [[nodiscard]] std::optional<Position> child(Position parent, std::string_view name) const;

    /// For names between slashes, below `parent`. A name may have slashes of its own.
    [[nodiscard]] std::optional<Position> find(std::string_view path,
                                               Position parent = kNoParent) const;

private:
    /// A path that is new has been missed by all the ranks so far.
    Position intern(Position parent, std::string_view name);
    void add_thread(const LiveThread& before, const LiveThread& now,
                    std::vector<Nanoseconds>& slowest);

    std::int32_t ranks_ = 0;
    Rank first_rank_ = -1;
    std::vector<Path> paths_;
    std::map<std::pair<Position, std::string>, Position> positions_;
};

} // namespace stepprof::pmpi
