#include "pmpi/clock_offset.hpp"
#include "pmpi/delegates.hpp"
#include "pmpi/rules.hpp"

#include <array>
#include <cstdio>
#include <string_view>

#include <unistd.h>

namespace stepprof::pmpi::rules {
namespace {

/// A profile is filed under its rank from the first event on, which may be before MPI can say.
void check_place(const JobPlace& recorded, const JobPlace& real) {
    if (recorded.ranks != real.ranks) {
        bridge::warn("MPI_COMM_WORLD does not have the size that the launcher gave, so profiles "
                     "are not filed under MPI's ranks; does the launcher belong to this MPI?");
    } else if (recorded.rank != real.rank) {
        bridge::warn(
            "MPI has renumbered the ranks; profiles are filed under the launcher's numbers, and "
            "the peers of messages under MPI's");
    }
}

/// With no launcher that we know, recording starts once MPI has told the rank.
void start_without_launcher(Call& call) {
    const Nanoseconds began = monotonic_now();
    call.invoke();
    const World* world = World::get();
    if (world != nullptr) {
        bridge::suggest_place(world->place);
    }
    if (call.begin_in_the_past(monotonic_now() - began) && world != nullptr) {
        check_place(bridge::whereabouts().place, world->place);
    }
}

/// A program that has linked the wrappers of the other MPI is about to fail, obscurely.
void check_library() {
    std::array<char, 8192> version{}; // The longer of the two MPIs' limits.
    int length = 0;
    PMPI_Get_library_version(version.data(), &length);
    if (std::string_view{version.data()}.starts_with(kOtherMpi)) {
        dprintf(STDERR_FILENO,
                "stepprof: this program uses %s, but is linked with the wrappers of another MPI\n",
                kOtherMpi);
    }
}

bool has_launcher() noexcept {
    try {
        return job_place().has_value();
    } catch (const std::bad_alloc&) {
        return false;
    }
}

} // namespace

void spawn(Call& call) {
    if (call.make()) {
        bridge::warn("spawned processes have a world of their own; if they are recorded here, it "
                     "is as further processes of the ranks with the same numbers");
    }
}

void start_up(Call& call) {
    check_library();
    if (!has_launcher()) {
        return start_without_launcher(call);
    }
    if (!call.begin()) {
        return call.invoke();
    }
    const bridge::Whereabouts here = bridge::whereabouts();
    const auto candidacy =
        here.on_the_only_node ? std::nullopt : stand_for_node(here.run_directory, here.node);
    call.invoke();
    if (!call.has_succeeded()) {
        return;
    }
    const JobPlace& place = World::get()->place;
    check_place(here.place, place);
    if (candidacy && here.place.ranks == place.ranks) {
        const std::vector<Rank> delegates = elect_delegates(*candidacy, place);
        if (delegates.size() > 1) {
            const ClockOffset offset = measure_clock_offset(delegates, place.rank);
            bridge::set_clock_offset(offset.ahead, offset.error);
        }
    }
}

} // namespace stepprof::pmpi::rules
