#pragma once

// What the generated C wrappers are made of.

#include "pmpi/arguments.hpp"
#include "pmpi/call.hpp"

#include <tuple>

namespace stepprof::pmpi {

template <class Function>
struct ParametersOf;

template <class... Types>
struct ParametersOf<int(Types...)> {
    using List = std::tuple<Types...>;
};

/// A wrapper takes its types from the routine, so the table need not know them.
template <class Function, std::size_t position>
using Parameter = std::tuple_element_t<position, typename ParametersOf<Function>::List>;

/// The functions that calls.txt names as parameters.
struct FromC {
    static Count count(Count value) noexcept { return value; }
    static int length(int value) noexcept { return value; }
    static int rank(int value) noexcept { return value; }
    static int tag(int value) noexcept { return value; }
    static MPI_Datatype type(MPI_Datatype handle) noexcept { return handle; }
    static MPI_Comm comm(MPI_Comm handle) noexcept { return handle; }
    static Partners everyone(MPI_Comm handle) noexcept { return {handle, false}; }
    static Partners neighbours(MPI_Comm handle) noexcept { return {handle, true}; }
    static Counts counts(const auto* values) noexcept { return Counts{values}; }
    static Types types(const MPI_Datatype* handles) noexcept { return {handles}; }
    static Requests requests(const MPI_Request* handles) noexcept { return {handles}; }
    static Communicators communicators(const MPI_Comm* handles) noexcept { return {handles}; }
    static Message message(const MPI_Message* handle) noexcept { return {handle}; }
    static Statuses statuses(MPI_Status*& parameter) noexcept { return Statuses{parameter}; }
    static const int* output(const int* value) noexcept { return value; }
    static Indices indices(const int* values) noexcept { return {values, 0}; }
};

} // namespace stepprof::pmpi
