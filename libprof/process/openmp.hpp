#pragma once

// The application's OpenMP runtime, if it has one. The references are weak, so stepprof brings no
// runtime of its own and works with GCC's, LLVM's and Intel's alike.

#include <atomic>

extern "C" {
[[gnu::weak]] int omp_in_parallel() noexcept;
[[gnu::weak]] int omp_get_thread_num() noexcept;
[[gnu::weak]] int omp_get_num_threads() noexcept;
[[gnu::weak]] int omp_get_max_threads() noexcept;
[[gnu::weak]] int omp_get_num_procs() noexcept;

/// Defined by the libraries of --openmp, --io and --locks.
[[gnu::weak, gnu::visibility("default")]] extern const bool stepprof_has_openmp, stepprof_has_io,
    stepprof_has_locks;
}

namespace stepprof::runtime {

/// Any question starts LLVM's runtime, even after it has ended. That binds the thread, and leaves a
/// file in /dev/shm. The preloaded libraries tell what they know of it.
enum class OpenMpStage { Unknown, Started, Ended };
inline constinit std::atomic<OpenMpStage> openmp_stage{OpenMpStage::Unknown};

inline bool is_linked_with_openmp() noexcept {
    return omp_in_parallel != nullptr && omp_get_num_threads != nullptr &&
           omp_get_max_threads != nullptr && omp_get_num_procs != nullptr &&
           omp_get_thread_num != nullptr;
}

/// --openmp gives every process a runtime, which most never start.
inline bool may_ask_openmp() noexcept {
    const OpenMpStage stage = openmp_stage.load(std::memory_order_relaxed);
    return stage == OpenMpStage::Unknown ? &stepprof_has_openmp == nullptr
                                         : stage == OpenMpStage::Started;
}

inline bool has_openmp() noexcept {
    return is_linked_with_openmp() && may_ask_openmp();
}

/// What the initial thread asks at each begin. With none of the preloaded libraries the stage stays
/// unknown, so it can go straight to the runtime. Requires is_linked_with_openmp().
inline auto team_question() noexcept -> int (*)() noexcept {
    if (&stepprof_has_openmp == nullptr && &stepprof_has_io == nullptr &&
        &stepprof_has_locks == nullptr) {
        return omp_in_parallel;
    }
    return []() noexcept { return may_ask_openmp() ? omp_in_parallel() : 0; };
}

} // namespace stepprof::runtime
