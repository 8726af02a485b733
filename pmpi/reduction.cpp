// Profiles go up a tree of ranks, are merged at each, and come down it again. The messages have a
// communicator of their own, so the application's cannot meet them.

#include "pmpi/reduction.hpp"

#include "pmpi/world.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace stepprof::pmpi {
namespace {

/// No rank merges more profiles than this with its own, and a million ranks take ten levels.
constexpr int kFanIn = 4;

/// A text travels in pieces, so that a rank with no memory left can still receive it.
constexpr std::size_t kPiece = std::size_t{16} << 10U;

/// Each piece's tag.
enum Tag : std::uint8_t { MoreFollows, Last, Failed };

/// Nothing stands for a failure, here or on the way here.
using Parcel = std::optional<std::string>;

MPI_Comm network_in(void* attribute) {
    return PMPI_Comm_f2c(static_cast<MPI_Fint>(std::bit_cast<std::intptr_t>(attribute)));
}

int free_network(MPI_Comm /*comm*/, int /*keyval*/, void* handle, void* /*state*/) {
    if (is_running()) {
        MPI_Comm network = network_in(handle);
        PMPI_Comm_free(&network);
    }
    return MPI_SUCCESS;
}

int free_reading(MPI_Comm /*comm*/, int /*keyval*/, void* reading, void* /*state*/) {
    delete static_cast<std::vector<LiveThread>*>(reading);
    return MPI_SUCCESS;
}

int new_keyval(MPI_Comm_delete_attr_function* on_free) {
    int keyval = MPI_KEYVAL_INVALID;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, on_free, &keyval, nullptr);
    return keyval;
}

std::optional<void*> attribute_of(MPI_Comm comm, int keyval) {
    void* value = nullptr;
    int found = 0;
    PMPI_Comm_get_attr(comm, keyval, static_cast<void*>(&value), &found);
    return found != 0 ? std::optional{value} : std::nullopt;
}

/// It is made at the first call, and freed with `comm`. Unlike MPI_Comm_dup, MPI_Comm_create runs
/// none of the application's attribute callbacks.
MPI_Comm network_of(MPI_Comm comm) {
    static const int keyval = new_keyval(free_network);
    if (const auto handle = attribute_of(comm, keyval)) {
        return network_in(*handle);
    }
    MPI_Group group = MPI_GROUP_NULL;
    MPI_Comm network = MPI_COMM_NULL;
    PMPI_Comm_group(comm, &group);
    const int result = PMPI_Comm_create(comm, group, &network);
    PMPI_Group_free(&group);
    if (result != MPI_SUCCESS) {
        return MPI_COMM_NULL;
    }
    PMPI_Comm_set_attr(comm, keyval, std::bit_cast<void*>(std::intptr_t{PMPI_Comm_c2f(network)}));
    return network;
}

std::vector<LiveThread>& previous_reading(MPI_Comm comm) {
    static const int keyval = new_keyval(free_reading);
    void* reading = attribute_of(comm, keyval).value_or(nullptr);
    if (reading == nullptr) {
        reading = new std::vector<LiveThread>;
        PMPI_Comm_set_attr(comm, keyval, reading);
    }
    return *static_cast<std::vector<LiveThread>*>(reading);
}

/// Returns whether `work` has got through.
bool attempt(const auto& work) noexcept {
    try {
        work();
        return true;
    } catch (const std::exception&) {
        return false;
    }
}

void send_parcel(const Parcel& parcel, int to, MPI_Comm network) {
    std::string_view left = parcel ? std::string_view{*parcel} : "";
    for (; left.size() > kPiece; left.remove_prefix(kPiece)) {
        PMPI_Send(left.data(), kPiece, MPI_BYTE, to, MoreFollows, network);
    }
    PMPI_Send(left.data(), static_cast<int>(left.size()), MPI_BYTE, to, parcel ? Last : Failed,
              network);
}

Parcel receive_parcel(int from, MPI_Comm network) {
    std::array<char, kPiece> piece; // NOLINT(*-member-init): MPI fills it
    std::string text;
    bool whole = true;
    MPI_Status status{};
    do {
        int size = 0;
        if (PMPI_Recv(piece.data(), kPiece, MPI_BYTE, from, MPI_ANY_TAG, network, &status) !=
            MPI_SUCCESS) {
            return std::nullopt;
        }
        PMPI_Get_count(&status, MPI_BYTE, &size);
        whole =
            whole && attempt([&] { text.append(piece.data(), static_cast<std::size_t>(size)); });
    } while (status.MPI_TAG == MoreFollows);
    return whole && status.MPI_TAG == Last ? Parcel{std::move(text)} : std::nullopt;
}

} // namespace

std::optional<Summary> reduce(MPI_Comm comm, std::vector<LiveThread> now) noexcept {
    MPI_Comm network = network_of(comm);
    if (network == MPI_COMM_NULL) {
        return std::nullopt;
    }
    Summary summary;
    PMPI_Comm_rank(network, &summary.rank);
    PMPI_Comm_size(network, &summary.size);
    const auto first_child = static_cast<int>(
        std::min<std::int64_t>(std::int64_t{summary.rank} * kFanIn + 1, summary.size));
    const int children_end = first_child + std::min(kFanIn, summary.size - first_child);

    bool whole = attempt([&] {
        std::vector<LiveThread>& before = previous_reading(comm);
        summary.own = JobProfile{summary.rank, before, now};
        summary.job = summary.own;
        if (!now.empty()) {
            before = std::move(now);
        }
    });
    for (int child = first_child; child < children_end; ++child) {
        const Parcel parcel = receive_parcel(child, network);
        whole = whole && parcel && attempt([&] { summary.job.merge(JobProfile::decode(*parcel)); });
    }
    Parcel parcel;
    whole = whole && attempt([&] { parcel = summary.job.encode(); });
    if (summary.rank > 0) {
        const int parent = (summary.rank - 1) / kFanIn;
        send_parcel(parcel, parent, network);
        parcel = receive_parcel(parent, network);
    }
    for (int child = first_child; child < children_end; ++child) {
        send_parcel(parcel, child, network);
    }
    whole = whole && parcel && attempt([&] { summary.job = JobProfile::decode(*parcel); });
    return whole ? std::optional{std::move(summary)} : std::nullopt;
}

} // namespace stepprof::pmpi
