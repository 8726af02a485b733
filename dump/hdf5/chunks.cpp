#include "dump/hdf5/chunks.hpp"

#include "dump/hdf5/inflate.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <string>

namespace stepprof::hdf5 {
namespace {

constexpr std::size_t kChecksumSize = 4;

/// The rows in a chunk, or 0 unless the filters are shuffle by rows, deflate and Fletcher-32.
hsize_t rows_per_chunk(const Handle& dataset, std::size_t row_size) {
    constexpr std::array filters{H5Z_FILTER_SHUFFLE, H5Z_FILTER_DEFLATE, H5Z_FILTER_FLETCHER32};
    const Handle options{H5Dget_create_plist(dataset)};
    if (H5Pget_layout(options) != H5D_CHUNKED || H5Pget_nfilters(options) != std::ssize(filters)) {
        return 0;
    }
    for (unsigned position = 0; position < filters.size(); ++position) {
        unsigned setting = 0;
        std::size_t settings = 1;
        const H5Z_filter_t filter =
            H5Pget_filter2(options, position, nullptr, &settings, &setting, 0, nullptr, nullptr);
        if (filter != filters[position] || (position == 0 && setting != row_size)) {
            return 0;
        }
    }
    hsize_t rows = 0;
    return H5Pget_chunk(options, 1, &rows) == 1 ? rows : 0;
}

/// HDF5 sums big-endian words, and appends the two sums as one little-endian number.
bool has_right_checksum(std::string_view chunk) {
    constexpr std::uint64_t modulus = 65535;
    constexpr std::size_t bytes_without_overflow = std::size_t{1} << 20U;
    const auto byte = [chunk](std::size_t at) -> std::uint64_t {
        return static_cast<unsigned char>(chunk[at]);
    };
    const std::size_t size = chunk.size() - kChecksumSize;
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    for (std::size_t at = 0; at < size; low %= modulus, high %= modulus) {
        for (const std::size_t end = std::min(size, at + bytes_without_overflow); at < end;
             at += 2) {
            low += byte(at) << 8U | (at + 1 < size ? byte(at + 1) : 0);
            high += low;
        }
    }
    return low == (byte(size) | byte(size + 1) << 8U) % modulus &&
           high == (byte(size + 2) | byte(size + 3) << 8U) % modulus;
}

/// A shuffled chunk has a plane for each byte of a row. Four planes are joined at a time, which the
/// compiler does with vectors, and for few enough rows that they stay in the cache.
void unshuffle(std::string_view planes, std::size_t row_size, std::span<char> rows) {
    constexpr std::size_t block = 256;
    constexpr std::size_t word = 4;
    const std::size_t plane_size = planes.size() / row_size;
    const std::size_t count = rows.size() / row_size;
    std::array<char, block * word> words{};
    for (std::size_t first = 0; first < count; first += block) {
        const std::size_t size = std::min(block, count - first);
        char* const target = rows.data() + first * row_size;
        const char* source = planes.data() + first;
        std::size_t offset = 0;
        for (; offset + word <= row_size; offset += word, source += word * plane_size) {
            for (std::size_t row = 0; row < size; ++row) {
                for (std::size_t plane = 0; plane < word; ++plane) {
                    words[row * word + plane] = source[plane * plane_size + row];
                }
            }
            for (std::size_t row = 0; row < size; ++row) {
                std::memcpy(target + row * row_size + offset, &words[row * word], word);
            }
        }
        for (; offset < row_size; ++offset, source += plane_size) {
            for (std::size_t row = 0; row < size; ++row) {
                target[row * row_size + offset] = source[row];
            }
        }
    }
}

} // namespace

bool read_chunks(const Handle& dataset, std::size_t row_size, std::size_t stored_size,
                 std::span<char> rows) {
    const hsize_t chunk_rows = rows_per_chunk(dataset, row_size);
    const hsize_t count = rows.size() / row_size;
    if (chunk_rows == 0 || chunk_rows > count) {
        return false;
    }
    std::string chunk;
    std::string planes(chunk_rows * row_size, '\0');
    for (hsize_t first = 0; first < count; first += chunk_rows) {
        hsize_t size = 0;
        if (H5Dget_chunk_storage_size(dataset, &first, &size) < 0 || size <= kChecksumSize ||
            size > stored_size) {
            return false;
        }
        chunk.resize(size);
        std::uint32_t skipped_filters = 0;
        if (H5Dread_chunk(dataset, H5P_DEFAULT, &first, &skipped_filters, chunk.data()) < 0 ||
            skipped_filters != 0) {
            return false;
        }
        const Unlocked meanwhile;
        if (!has_right_checksum(chunk) ||
            !inflate_into(planes, std::string_view{chunk}.substr(0, size - kChecksumSize))) {
            return false;
        }
        unshuffle(planes, row_size,
                  rows.subspan(first * row_size, std::min(chunk_rows, count - first) * row_size));
    }
    return true;
}

} // namespace stepprof::hdf5
