// ParaProf's packed profile is gzip over Java's data streams: big-endian numbers, and texts that
// follow their length.

#include "analysis/foreign/import_builder.hpp"
#include "analysis/foreign/parsers.hpp"
#include "utils/base/error.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <zlib.h>

#include <array>
#include <bit>
#include <memory>
#include <utility>

namespace stepprof::foreign {
namespace {

std::string gunzip(std::string_view bytes) {
    constexpr std::size_t largest = std::size_t{1} << 31U;
    constexpr int gzip_only = MAX_WBITS + 16;
    z_stream stream{};
    if (bytes.size() > largest || inflateInit2(&stream, gzip_only) != Z_OK) {
        throw Error{"it is too large to unpack"};
    }
    const std::unique_ptr<z_stream, int (*)(z_stream*)> owner{&stream, inflateEnd};
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());

    std::string plain;
    std::array<char, 1U << 16U> block{};
    for (int status = Z_OK; status != Z_STREAM_END;) {
        stream.next_out = reinterpret_cast<Bytef*>(block.data());
        stream.avail_out = block.size();
        status = inflate(&stream, Z_NO_FLUSH);
        if (status != Z_OK && status != Z_STREAM_END) {
            throw Error{status == Z_BUF_ERROR ? "it is cut short" : "its packed data is damaged"};
        }
        plain.append(block.data(), block.size() - stream.avail_out);
        if (plain.size() > largest) {
            throw Error{"it unpacks to more than 2 GiB"};
        }
    }
    return plain;
}

class JavaStream {
public:
    explicit JavaStream(std::string_view bytes) : rest_{bytes} {}

    std::string_view take(std::size_t size) {
        if (size > rest_.size()) {
            throw Error{"it is cut short"};
        }
        return std::exchange(rest_, rest_.substr(size)).substr(0, size);
    }

    std::int32_t integer() { return static_cast<std::int32_t>(bits(4)); }
    double real() { return std::bit_cast<double>(bits(8)); }
    std::string text() { return std::string{take(bits(2))}; }

    /// Of things that take at least a byte each.
    std::size_t count() { return below(rest_.size() + 1, "it is cut short, or has a wrong count"); }

    template <class T>
    const T& one_of(const std::vector<T>& items) {
        return items[below(items.size(), "it refers to a name that it lacks")];
    }

    model::ThreadKey thread() {
        const Rank rank = to_number(integer(), "node");
        const std::int32_t context = to_number(integer(), "context");
        return {{rank, context}, to_number(integer(), "thread")};
    }

    std::map<std::string, std::string> metadata() {
        std::map<std::string, std::string> pairs;
        for (std::size_t left = count(); left > 0; --left) {
            std::string name = text();
            pairs[std::move(name)] = text();
        }
        return pairs;
    }

    std::vector<std::string> texts() {
        std::vector<std::string> items;
        for (std::size_t left = count(); left > 0; --left) {
            items.push_back(text());
        }
        return items;
    }

private:
    std::uint64_t bits(std::size_t size) {
        std::uint64_t number = 0;
        for (const char byte : take(size)) {
            number = number << 8U | static_cast<unsigned char>(byte);
        }
        return number;
    }

    std::size_t below(std::size_t limit, const char* fault) {
        const std::uint64_t number = bits(4);
        if (number >= limit) {
            throw Error{fault};
        }
        return number;
    }

    std::string_view rest_;
};

void read_packed_header(JavaStream& in, TauProfile& profile) {
    constexpr std::string_view magic{"\0P\0P\0K", 6};
    constexpr std::int32_t newest_version = 2;
    if (in.take(magic.size()) != magic) {
        throw Error{"it is not a packed profile of ParaProf"};
    }
    const std::int32_t version = in.integer();
    if (const std::int32_t needed = in.integer(); needed > newest_version) {
        throw Error{fmt::format("it needs a reader of version {} of the format, and this is {}",
                                needed, newest_version)};
    }
    JavaStream header{in.take(in.count())};
    if (version < newest_version) {
        return;
    }
    header.take(header.count());
    auto shared = header.metadata();
    for (std::size_t left = header.count(); left > 0; --left) {
        const model::ThreadKey key = header.thread();
        profile.threads[key].metadata = header.metadata();
    }
    if (!profile.threads.empty()) {
        profile.threads.begin()->second.metadata.merge(shared);
    }
}

} // namespace

TauProfile parse_tau_packed(std::string_view bytes) {
    const bool packed = bytes.starts_with("\x1f\x8b");
    const std::string plain = packed ? gunzip(bytes) : "";
    JavaStream in{packed ? plain : bytes};
    TauProfile profile;
    read_packed_header(in, profile);

    std::vector<std::size_t> metrics;
    for (const std::string& name : in.texts()) {
        metrics.push_back(profile.metric(name));
    }
    in.texts(); // The groups.
    std::vector<std::string> timers;
    for (std::size_t left = in.count(); left > 0; --left) {
        timers.push_back(in.text());
        in.take(4 * in.count());
    }
    const std::vector<std::string> events = in.texts();

    for (std::size_t threads = in.count(); threads > 0; --threads) {
        TauProfile::Thread& thread = profile.threads[in.thread()];
        for (std::size_t left = in.count(); left > 0; --left) {
            const std::string& name = in.one_of(timers);
            const double calls = in.real();
            const double callees = in.real();
            for (const std::size_t metric : metrics) {
                const double exclusive = in.real();
                profile.add(thread, name, metric, calls, callees, exclusive, in.real());
            }
        }
        for (std::size_t left = in.count(); left > 0; --left) {
            const std::string& name = in.one_of(events);
            const std::int32_t count = in.integer();
            const std::array numbers{in.real(), in.real(), in.real(), in.real()};
            if (count > 0) {
                thread.events[name] = tau_event(name, count, numbers[1], numbers[0], numbers[2]);
            }
        }
    }
    return profile;
}

} // namespace stepprof::foreign
