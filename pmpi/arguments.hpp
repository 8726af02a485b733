#pragma once

// The arguments that rules take, the same from C and from Fortran. Those that point into the
// application's memory read it only when asked, since MPI says of many that they are ignored.

#include "abi.hpp" // Of the MPI that this is compiled for.

#include <cstddef>
#include <cstdint>
#include <cstring>

namespace stepprof::pmpi {

using Count = std::int64_t;

/// An array of counts, of either width.
class Counts {
public:
    explicit Counts(const int* narrow) noexcept : narrow_{narrow} {}
    explicit Counts(const MPI_Count* wide) noexcept : wide_{wide} {}

    Count operator[](int i) const noexcept { return wide_ != nullptr ? wide_[i] : narrow_[i]; }

private:
    const int* narrow_ = nullptr;
    const MPI_Count* wide_ = nullptr;
};

/// One handle or an array of them, which the call may change.
template <class Handle>
struct Handles {
    const Handle* in_c = nullptr;
    const MPI_Fint* in_fortran = nullptr;
    Handle (*convert)(MPI_Fint) = nullptr;

    /// False for a null pointer, which is for MPI to complain of.
    explicit operator bool() const noexcept { return in_c != nullptr || in_fortran != nullptr; }
    Handle operator[](int i) const noexcept {
        return in_c != nullptr ? in_c[i] : convert(in_fortran[i]);
    }
};

using Requests = Handles<MPI_Request>;
using Types = Handles<MPI_Datatype>;
using Communicators = Handles<MPI_Comm>;
using Message = Handles<MPI_Message>;

/// Where the call tells which requests it has completed.
struct Indices {
    const int* values;
    int first; ///< What stands for the first request.
};

/// Those with whom a collective call exchanges blocks.
struct Partners {
    MPI_Comm comm;
    bool only_neighbours;
};

/// The wrapper's parameter for a status or an array of them.
class Statuses {
public:
    explicit Statuses(MPI_Status*& parameter) noexcept : in_c_{&parameter} {}
    explicit Statuses(MPI_Fint*& parameter) noexcept : in_fortran_{&parameter} {}

    /// MPICH learns Fortran's constants during its first Fortran call, so ask again afterwards.
    [[nodiscard]] bool are_ignored() const noexcept {
        return in_c_ != nullptr ? *in_c_ == MPI_STATUS_IGNORE : is_ignored_in_fortran(*in_fortran_);
    }

    /// Has the call write to `room` instead.
    void redirect_to(MPI_Status* room) const noexcept {
        if (in_c_ != nullptr) {
            *in_c_ = room;
        } else {
            *in_fortran_ = reinterpret_cast<MPI_Fint*>(room);
        }
    }

    MPI_Status operator[](int i) const noexcept {
        if (in_c_ != nullptr) {
            return (*in_c_)[i];
        }
        constexpr std::ptrdiff_t stride = sizeof(MPI_Status) / sizeof(MPI_Fint);
        MPI_Status status{};
        std::memcpy(&status, *in_fortran_ + i * stride, sizeof status);
        return status;
    }

private:
    MPI_Status** in_c_ = nullptr;
    MPI_Fint** in_fortran_ = nullptr;
};

} // namespace stepprof::pmpi
