#pragma once

// The application's OpenMP runtime, if it has one. The references are weak, so stepprof brings no
// runtime of its own and works with GCC's, LLVM's and Intel's alike.

extern "C" {
[[gnu::weak]] int omp_in_parallel() noexcept;
[[gnu::weak]] int omp_get_thread_num() noexcept;
[[gnu::weak]] int omp_get_num_threads() noexcept;
[[gnu::weak]] int omp_get_max_threads() noexcept;
[[gnu::weak]] int omp_get_num_procs() noexcept;
}

namespace stepprof::runtime {

inline bool has_openmp() noexcept {
    return omp_in_parallel != nullptr && omp_get_num_threads != nullptr &&
           omp_get_max_threads != nullptr && omp_get_num_procs != nullptr &&
           omp_get_thread_num != nullptr;
}

} // namespace stepprof::runtime
