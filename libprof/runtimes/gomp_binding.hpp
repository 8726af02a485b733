#pragma once

namespace stepprof::runtimes {

/// GCC's runtime is still loaded where LLVM's has taken its place, and under OMP_PROC_BIND it binds
/// the initial thread to the first place at once. LLVM's would then run every thread there. This
/// gives the calling thread all of the places back.
void undo_gomp_binding() noexcept;

} // namespace stepprof::runtimes
