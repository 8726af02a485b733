// The messages go over MPI_COMM_WORLD, yet the application cannot meet them: both ends of each are
// inside MPI_Init until it has been received, and messages between two ranks keep their order.

#include "pmpi/clock_offset.hpp"

#include "pmpi/mpi.hpp"

#include <algorithm>
#include <array>
#include <limits>

namespace stepprof::pmpi {
namespace {

constexpr int kRoundTrips = 8;
constexpr int kTag = 0;

/// The first delegate's time, and how well the teller knows it.
using Answer = std::array<Nanoseconds, 2>;

void tell(Rank child, const ClockOffset& own) {
    for (int trip = 0; trip < kRoundTrips; ++trip) {
        PMPI_Recv(nullptr, 0, MPI_BYTE, child, kTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        const Answer answer{unix_now() - own.ahead, own.error};
        PMPI_Send(answer.data(), 2, MPI_INT64_T, child, kTag, MPI_COMM_WORLD);
    }
}

/// The answer was given during the round trip, so the quickest trip bounds it best.
ClockOffset ask(Rank parent) {
    ClockOffset best{0, std::numeric_limits<Nanoseconds>::max()};
    for (int trip = 0; trip < kRoundTrips; ++trip) {
        Answer answer{};
        const Nanoseconds asked = unix_now();
        PMPI_Send(nullptr, 0, MPI_BYTE, parent, kTag, MPI_COMM_WORLD);
        PMPI_Recv(answer.data(), 2, MPI_INT64_T, parent, kTag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        const Nanoseconds half = (unix_now() - asked + 1) / 2;
        if (half + answer[1] < best.error) {
            best = {asked + half - answer[0], half + answer[1]};
        }
    }
    return best;
}

} // namespace

ClockOffset measure_clock_offset(std::span<const Rank> delegates, Rank self) noexcept {
    const auto position = static_cast<std::size_t>(
        std::find(delegates.begin(), delegates.end(), self) - delegates.begin());
    ClockOffset offset;
    // In each round, the `known` delegates that have their offsets tell as many again.
    for (std::size_t known = 1; known < delegates.size(); known *= 2) {
        if (position < known && position + known < delegates.size()) {
            tell(delegates[position + known], offset);
        } else if (known <= position && position < 2 * known) {
            offset = ask(delegates[position - known]);
        }
    }
    return offset;
}

} // namespace stepprof::pmpi
