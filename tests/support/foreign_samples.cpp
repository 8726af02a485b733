#include "tests/support/foreign_samples.hpp"

#include <zlib.h>

#include <bit>
#include <cstdint>

namespace stepprof::test {
namespace {

std::string big_endian(std::uint64_t bits, unsigned size) {
    std::string bytes;
    for (; size > 0; --size) {
        bytes += static_cast<char>(bits >> (8 * (size - 1)));
    }
    return bytes;
}

std::string java_ints(std::initializer_list<std::size_t> numbers) {
    std::string bytes;
    for (const std::size_t number : numbers) {
        bytes += big_endian(number, 4);
    }
    return bytes;
}

std::string java_doubles(std::initializer_list<double> numbers) {
    std::string bytes;
    for (const double number : numbers) {
        bytes += big_endian(std::bit_cast<std::uint64_t>(number), 8);
    }
    return bytes;
}

std::string java_text(const std::string& text) {
    return big_endian(text.size(), 2) + text;
}

} // namespace

std::string unpacked_ppk_sample() {
    const std::string header =
        java_ints({0, 1}) + java_text("mesh") + java_text("a & b") + java_ints({1, 0, 0, 0, 0});
    std::string file = std::string{"\0P\0P\0K", 6} + java_ints({2, 1, header.size()}) + header;
    file += java_ints({1}) + java_text("TIME") + java_ints({1}) + java_text("TAU_USER") +
            java_ints({3});
    for (const char* timer : {"main", "solve", "MPI_Send()"}) {
        file += java_text(timer) + java_ints({1, 0});
    }
    file += java_ints({1}) + java_text("size");
    file += java_ints({1, 0, 0, 0, 3}); // One thread, its three numbers, and its timers.
    file += java_ints({0}) + java_doubles({1, 3, 40, 100});
    file += java_ints({1}) + java_doubles({3, 6, 40, 60});
    file += java_ints({2}) + java_doubles({6, 0, 20, 20});
    return file + java_ints({1, 0, 4}) + java_doubles({2, 8, 5, 120});
}

std::string gzipped(std::string bytes) {
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS + 16, 1, Z_DEFAULT_STRATEGY);
    std::string packed(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(packed.data());
    stream.avail_out = static_cast<uInt>(packed.size());
    deflate(&stream, Z_FINISH);
    packed.resize(stream.total_out);
    deflateEnd(&stream);
    return packed;
}

} // namespace stepprof::test
