#include "dump/hdf5/inflate.hpp"

#include <zlib.h>

namespace stepprof::hdf5 {

bool inflate_into(std::span<char> result, std::string_view stream) {
    uLongf size = result.size();
    return uncompress(reinterpret_cast<Bytef*>(result.data()), &size,
                      reinterpret_cast<const Bytef*>(stream.data()), stream.size()) == Z_OK &&
           size == result.size();
}

std::uint32_t crc32_of(std::string_view bytes) {
    return static_cast<std::uint32_t>(
        crc32_z(0, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size()));
}

} // namespace stepprof::hdf5
