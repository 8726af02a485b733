#include "pmpi/from_fortran.hpp"

#include <cstdio>

#include <dlfcn.h>
#include <unistd.h>

namespace stepprof::pmpi {
namespace {

using WaitAny = void(const MPI_Fint* length, MPI_Fint* requests, MPI_Fint* index,
                     MPI_Status* status, MPI_Fint* error);

/// The standard says 1, and MPICH 4.0's mpi_f08 says 0, so this asks about a request of our own.
int ask_for_first_index(const char* library) {
    MPI_Request request = MPI_REQUEST_NULL;
    PMPI_Irecv(nullptr, 0, MPI_BYTE, MPI_PROC_NULL, 0, MPI_COMM_SELF, &request);
    const MPI_Fint length = 1;
    auto handle = PMPI_Request_c2f(request);
    MPI_Fint index = 1;
    MPI_Status status{};
    MPI_Fint error = 0;
    FortranSymbol{"mpi_waitany_f08_", library}.as<WaitAny>(nullptr)(&length, &handle, &index,
                                                                    &status, &error);
    return index;
}

} // namespace

void* FortranSymbol::find() noexcept {
    void* library = dlopen(library_, RTLD_LAZY);
    void* address = library != nullptr ? dlsym(library, name_) : nullptr;
    if (address == nullptr) {
        // The program has called a routine that it does not have. This is what the loader does
        // then.
        dprintf(STDERR_FILENO, "stepprof: %s\n",
                dlerror()); // NOLINT(concurrency-mt-unsafe): per thread
        _exit(127);
    }
    address_.store(address, std::memory_order_relaxed);
    return address;
}

int FortranSymbol::first_index() const noexcept {
    if (!modern_ || World::get() == nullptr) {
        return 1;
    }
    static const int first = ask_for_first_index(library_);
    return first;
}

} // namespace stepprof::pmpi
