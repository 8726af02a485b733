#pragma once

#include <cstdint>
#include <optional>

namespace stepprof::pmpi {

/// Numbers the receives of one peer, communicator and tag. MPI gives the nth message to the nth
/// receive that is posted, so one is numbered then. But a receive with a wildcard shows only at its
/// end that it is one of these, and one that is cancelled that it is not. Those that were posted
/// behind it are then numbered in the order in which they complete.
///
/// A `turn` tells when a receive was posted, among all of the process's. Turns rise from 1.
class ReceiveOrder {
public:
    /// For one that names its peer and tag. Returns the number to give to complete().
    std::uint32_t post(std::uint64_t turn) noexcept {
        latest_turn_ = turn;
        return known_++;
    }

    void cancel(std::uint64_t turn) noexcept {
        --known_;
        disturb(turn);
    }

    /// Returns the number of its message.
    std::uint32_t complete(std::uint64_t turn, std::optional<std::uint32_t> posted_as) noexcept {
        const std::uint32_t in_turn = completed_++;
        if (posted_as) {
            return turn > disturbed_until_ ? *posted_as : in_turn;
        }
        const std::uint32_t last = known_++;
        return disturb(turn) ? in_turn : last;
    }

private:
    bool disturb(std::uint64_t turn) noexcept {
        const bool has_followers = latest_turn_ > turn;
        disturbed_until_ = has_followers ? latest_turn_ : disturbed_until_;
        return has_followers;
    }

    std::uint32_t known_ = 0;
    std::uint32_t completed_ = 0;
    std::uint64_t latest_turn_ = 0;
    std::uint64_t disturbed_until_ = 0;
};

} // namespace stepprof::pmpi
