#include "libprof/runtimes/gomp_binding.hpp"

#include <array>
#include <new>
#include <vector>

#include <dlfcn.h>
#include <sched.h>

namespace stepprof::runtimes {
namespace {

using Cores = std::array<cpu_set_t, 8>;

void widen_to_all_places(void* gomp) {
    const auto places = reinterpret_cast<int (*)()>(dlsym(gomp, "omp_get_num_places"));
    const auto size_of = reinterpret_cast<int (*)(int)>(dlsym(gomp, "omp_get_place_num_procs"));
    const auto list = reinterpret_cast<void (*)(int, int*)>(dlsym(gomp, "omp_get_place_proc_ids"));
    Cores present{};
    // The name may be a link to LLVM's runtime, which is starting and must not be asked.
    if (dlsym(gomp, "__kmpc_fork_call") != nullptr || places == nullptr || size_of == nullptr ||
        list == nullptr || sched_getaffinity(0, sizeof present, present.data()) != 0) {
        return;
    }
    Cores all{};
    for (int place = 0; place < places(); ++place) {
        std::vector<int> cores(static_cast<std::size_t>(size_of(place)));
        list(place, cores.data());
        for (const int core : cores) {
            CPU_SET_S(static_cast<std::size_t>(core), sizeof all, all.data());
        }
        if (place == 0 && !CPU_EQUAL_S(sizeof all, all.data(), present.data())) {
            return; // The application has bound the thread itself.
        }
    }
    if (places() > 1) {
        sched_setaffinity(0, sizeof all, all.data());
    }
}

} // namespace

void undo_gomp_binding() noexcept {
    if (void* gomp = dlopen("libgomp.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
        try {
            widen_to_all_places(gomp);
        } catch (const std::bad_alloc&) {
            // The thread stays where it is.
        }
        dlclose(gomp);
    }
    dlerror(); // NOLINT(concurrency-mt-unsafe): our failed lookups are not the application's
}

} // namespace stepprof::runtimes
