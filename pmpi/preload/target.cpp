#include "pmpi/preload/target.hpp"

#include "utils/base/launchers.hpp"
#include "utils/base/time.hpp"

#include <algorithm>
#include <array>
#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

/// For the runtime, which may be loaded much later.
extern "C" {
[[gnu::visibility("default")]] stepprof::Nanoseconds stepprof_preloaded_at = 0;
}

namespace stepprof::preload {
namespace {

[[gnu::constructor]] void on_load() {
    stepprof_preloaded_at = monotonic_now();
}

const link_map* module_of(const void* address) {
    Dl_info ignored{};
    link_map* module = nullptr;
    return dladdr1(address, &ignored, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0
               ? module
               : nullptr;
}

const link_map* this_module() {
    return module_of(&kAbis);
}

/// A function as a library and its dependencies have it, if that library is loaded.
void* find_in(const char* library, const char* name) {
    void* handle = *library != '\0' ? dlopen(library, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
    if (handle == nullptr) {
        return nullptr;
    }
    void* address = dlsym(handle, name);
    // What is found stays loaded, since the jump keeps its address.
    if (address == nullptr) {
        dlclose(handle);
    }
    return address;
}

/// A plugin, such as a Python module, has its MPI where only it can see it. The caller's address
/// tells which plugin, unless it has made a tail call.
void* find_unwrapped(const char* name, const void* caller) {
    void* address = dlsym(RTLD_NEXT, name);
    if (const link_map* module = address == nullptr ? module_of(caller) : nullptr) {
        address = find_in(module->l_name, name);
    }
    for (const link_map* module = this_module()->l_next; address == nullptr && module != nullptr;
         module = module->l_next) {
        address = find_in(module->l_name, name);
    }
    return address;
}

/// Every rank would say the same, so only the first does, and only once.
void complain(const char* what, const char* why) {
    static constinit std::atomic<bool> said{false};
    const bool later_rank =
        std::any_of(kLaunchers.begin(), kLaunchers.end(), [](const Launcher& launcher) {
            const char* rank =
                std::getenv(launcher.rank); // NOLINT(concurrency-mt-unsafe): we never set any
            return rank != nullptr && std::strcmp(rank, "0") != 0;
        });
    if (!later_rank && !said.exchange(true)) {
        dprintf(STDERR_FILENO, "stepprof: MPI calls are not recorded: %s%s\n", what, why);
    }
}

void* find_wrapper(const Abi& abi, const char* name) {
    const char* self = this_module()->l_name;
    const char* slash = std::strrchr(self, '/');
    const int folder = slash != nullptr ? static_cast<int>(slash + 1 - self) : 0;
    std::array<char, PATH_MAX> path{};
    std::snprintf(path.data(), path.size(), "%.*s%s", folder, self, abi.wrappers);
    void* wrappers = dlopen(path.data(), RTLD_LAZY | RTLD_LOCAL);
    if (wrappers == nullptr) {
        complain("", dlerror()); // NOLINT(concurrency-mt-unsafe): glibc keeps it per thread
        return nullptr;
    }
    return dlsym(wrappers, name);
}

/// A stub library, another tool and wrappers that the program was linked with all stay in the path.
void* choose(const char* name, void* unwrapped, const void* caller) {
    for (const Abi& abi : kAbis) {
        if (find_in(abi.libraries.front(), "PMPI_Init") != nullptr) {
            const bool from_mpi =
                std::any_of(abi.libraries.begin(), abi.libraries.end(), [&](const char* library) {
                    return find_in(library, name) == unwrapped;
                });
            void* wrapper = from_mpi ? find_wrapper(abi, name) : nullptr;
            return wrapper != nullptr ? wrapper : unwrapped;
        }
    }
    if (const link_map* unknown = module_of(find_unwrapped("PMPI_Init", caller))) {
        complain("this stepprof has no wrappers for ", unknown->l_name);
    }
    return unwrapped;
}

} // namespace

void* Target::find(const void* caller) noexcept {
    const int saved_errno = errno;
    void* unwrapped = find_unwrapped(name, caller);
    if (unwrapped == nullptr) {
        // The loader would have ended the program too, unless it has only probed for the routine.
        dprintf(STDERR_FILENO,
                "stepprof: %s calls %s and has no MPI; if it probes for one, use --mpi 0\n",
                program_invocation_name, name);
        _exit(127);
    }
    void* chosen = choose(name, unwrapped, caller);
    address.store(chosen, std::memory_order_release);
    dlerror(); // NOLINT(concurrency-mt-unsafe): our failed lookups are not the application's
    errno = saved_errno;
    return chosen;
}

} // namespace stepprof::preload
