#include "dump/hdf5/inflate.hpp"

#include <libdeflate.h>

#include <memory>

namespace stepprof::hdf5 {

bool inflate_into(std::span<char> result, std::string_view stream) {
    const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> state{
        libdeflate_alloc_decompressor(), libdeflate_free_decompressor};
    return state &&
           libdeflate_zlib_decompress(state.get(), stream.data(), stream.size(), result.data(),
                                      result.size(), nullptr) == LIBDEFLATE_SUCCESS;
}

std::uint32_t crc32_of(std::string_view bytes) {
    return libdeflate_crc32(0, bytes.data(), bytes.size());
}

} // namespace stepprof::hdf5
