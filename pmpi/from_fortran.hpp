#pragma once

// What the generated Fortran wrappers are made of. Some bindings go through the C wrappers and some
// do not, so every one is wrapped, and the C wrappers stand aside meanwhile. The real routine gets
// the application's arguments, so MPI_IN_PLACE and array descriptors need no translating.

#include "pmpi/arguments.hpp"
#include "pmpi/call.hpp"

#include <atomic>
#include <string_view>
#include <utility>

namespace stepprof::pmpi {

/// A routine of one of the MPI's Fortran libraries. They are looked up rather than linked, so that
/// a C program does not get a Fortran runtime.
class FortranSymbol {
public:
    constexpr FortranSymbol(const char* name, const char* library) noexcept
        : name_{name}, library_{library}, modern_{has(name, "_f08")}, large_{has(name, "_large_") ||
                                                                             has(name, "_c_f08")} {}

    /// With the type of `wrapper`.
    template <class Function>
    Function* as(Function* /*wrapper*/) noexcept {
        void* address = address_.load(std::memory_order_relaxed);
        return reinterpret_cast<Function*>(address != nullptr ? address : find());
    }

    [[nodiscard]] bool has_large_counts() const noexcept { return large_; }

    /// What MPI_Waitany of this binding gives for the first request.
    [[nodiscard]] int first_index() const noexcept;

private:
    static constexpr bool has(std::string_view name, std::string_view part) {
        return name.find(part) != std::string_view::npos;
    }
    void* find() noexcept;

    const char* name_;
    const char* library_;
    bool modern_; ///< Of mpi_f08.
    bool large_;
    std::atomic<void*> address_{nullptr};
};

/// Lasts for one call, and has the functions that calls.txt names as parameters.
class FromFortran {
public:
    /// `error` is optional in mpi_f08, and is given somewhere to point.
    FromFortran(const bridge::Routine& routine, const FortranSymbol& symbol,
                MPI_Fint*& error) noexcept
        : symbol_{symbol}, outer_{std::exchange(inside_fortran, &routine)} {
        error = error != nullptr ? error : &own_error_;
    }
    FromFortran(const FromFortran&) = delete;
    FromFortran& operator=(const FromFortran&) = delete;
    ~FromFortran() { inside_fortran = outer_; }

    /// Whether one binding is calling the same routine of another. Any other call is a callback's.
    [[nodiscard]] bool is_counted_already() const noexcept {
        return outer_ != nullptr && std::string_view{outer_->name} == inside_fortran->name;
    }

    [[nodiscard]] Count count(const MPI_Fint* value) const noexcept { return counts(value)[0]; }
    [[nodiscard]] Counts counts(const MPI_Fint* values) const noexcept {
        return symbol_.has_large_counts() ? Counts{reinterpret_cast<const MPI_Count*>(values)}
                                          : Counts{values};
    }
    [[nodiscard]] Indices indices(const MPI_Fint* values) const noexcept {
        return {values, symbol_.first_index()};
    }

    static int length(const MPI_Fint* value) noexcept { return *value; }
    static int rank(const MPI_Fint* value) noexcept { return *value; }
    static int tag(const MPI_Fint* value) noexcept { return *value; }
    static MPI_Datatype type(const MPI_Fint* handle) noexcept { return types(handle)[0]; }
    static MPI_Comm comm(const MPI_Fint* handle) noexcept { return PMPI_Comm_f2c(*handle); }
    static Partners everyone(const MPI_Fint* handle) noexcept { return {comm(handle), false}; }
    static Partners neighbours(const MPI_Fint* handle) noexcept { return {comm(handle), true}; }
    static Types types(const MPI_Fint* handles) noexcept {
        return {nullptr, handles, [](MPI_Fint handle) { return PMPI_Type_f2c(handle); }};
    }
    static Requests requests(const MPI_Fint* handles) noexcept {
        return {nullptr, handles, [](MPI_Fint handle) { return PMPI_Request_f2c(handle); }};
    }
    static Communicators communicators(const MPI_Fint* handles) noexcept {
        return {nullptr, handles, [](MPI_Fint handle) { return PMPI_Comm_f2c(handle); }};
    }
    static Message message(const MPI_Fint* handles) noexcept {
        return {nullptr, handles, [](MPI_Fint handle) { return PMPI_Message_f2c(handle); }};
    }
    static Statuses statuses(MPI_Fint*& parameter) noexcept { return Statuses{parameter}; }
    static const int* output(const MPI_Fint* value) noexcept { return value; }

private:
    const FortranSymbol& symbol_;
    const bridge::Routine* outer_;
    mutable MPI_Fint own_error_ = MPI_SUCCESS;
};

} // namespace stepprof::pmpi
