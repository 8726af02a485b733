#pragma once

#include "dump/hdf5/handle.hpp"

#include <functional>
#include <string>

namespace stepprof::hdf5 {

/// Builds an HDF5 file in memory with `fill`, and returns its bytes. libhdf5 does not recover from
/// a failed write, so it is never given a real file to write to. The last `left_out` bytes of the
/// file are room that `fill` has only reserved, and are neither held in memory nor returned.
std::string build_file_image(const std::function<void(const Handle& file)>& fill,
                             std::size_t left_out = 0);

} // namespace stepprof::hdf5
