#pragma once

// By libdeflate where the build has it, and otherwise by zlib, which is slower. Thread-safe.

#include <cstdint>
#include <span>
#include <string_view>

namespace stepprof::hdf5 {

/// Returns false unless `stream` is a sound zlib stream that fills `result` exactly.
bool inflate_into(std::span<char> result, std::string_view stream);

/// As zlib and gzip have it.
std::uint32_t crc32_of(std::string_view bytes);

} // namespace stepprof::hdf5
