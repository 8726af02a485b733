// Part of each library of this folder. Events go on while the other libraries' destructors run, as
// when Fortran's writes its buffers, and must not bring OpenMP back to life then.

#include "libprof/bindings/bridge.hpp"

namespace {

[[gnu::destructor]] void on_unload() {
    stepprof::bridge::take_leave_of_openmp();
}

} // namespace
