#include "dump/arena/backlog.hpp"

#include <algorithm>
#include <cstring>
#include <type_traits>

#include <sys/mman.h>

namespace stepprof::arena {
namespace {

constexpr std::size_t kLargestBuffer = std::size_t{64} << 20U;

/// The application is waiting, so a thread that has lost its core is soon left to the next cut.
constexpr Nanoseconds kPatience = 500 * kMicrosecond;

/// Memory that is not from malloc(), which a dump in a signal handler may have interrupted.
class Pages final : public std::pmr::memory_resource {
    void* do_allocate(std::size_t size, std::size_t /*alignment*/) override {
        Mapping pages = Mapping::zeros(size);
        if (!pages) {
            throw std::bad_alloc{};
        }
        void* start = pages.bytes().data();
        pages.keep_for_ever();
        return start;
    }
    void do_deallocate(void* start, std::size_t size, std::size_t /*alignment*/) override {
        munmap(start, size);
    }
    [[nodiscard]] bool do_is_equal(const memory_resource& other) const noexcept override {
        return this == &other;
    }
};

/// Passes each part of a cut to an archive, in the order in which they are stored.
template <class Archive, class AnyCut>
void transfer(Archive& archive, AnyCut& cut) {
    const auto flat_list = [&archive](auto& list) {
        archive.length(list);
        archive.bytes(list.data(), list.size() * sizeof list.front());
    };
    archive.bytes(&cut.epoch, sizeof cut.epoch);
    archive.bytes(&cut.label, sizeof cut.label);
    archive.length(cut.threads);
    for (auto& thread : cut.threads) {
        archive.bytes(&thread.thread, sizeof thread.thread);
        flat_list(thread.nodes);
        flat_list(thread.counts);
        flat_list(thread.values);
        flat_list(thread.tallies);
        flat_list(thread.thinnings);
    }
}

/// Writes as much as fits, and counts all of it.
struct Encoder {
    std::span<std::byte> room;
    std::size_t size = 0;

    void bytes(const void* data, std::size_t count) {
        if (count > 0 && size + count <= room.size()) {
            std::memcpy(room.data() + size, data, count);
        }
        size += count;
    }

    template <class T>
    void length(const std::pmr::vector<T>& list) {
        const std::size_t count = list.size();
        bytes(&count, sizeof count);
    }
};

struct Decoder {
    std::span<const std::byte> rest;

    void bytes(void* data, std::size_t count) {
        require(count <= rest.size());
        if (count > 0) {
            std::memcpy(data, rest.data(), count);
        }
        rest = rest.subspan(count);
    }

    template <class T>
    void length(std::pmr::vector<T>& list) {
        constexpr std::size_t least =
            std::is_same_v<T, ThreadCut> ? sizeof(ThreadReading) : sizeof(T);
        std::size_t count = 0;
        bytes(&count, sizeof count);
        require(count <= rest.size() / least);
        list.resize(count);
    }

    static void require(bool condition) {
        if (!condition) {
            throw Corrupt{"the backlog ends within a cut"};
        }
    }
};

} // namespace

bool BacklogWriter::is_empty() const noexcept {
    return heap_.header().backlog.tail.load(std::memory_order_acquire) == head_;
}

bool BacklogWriter::relieve(Epoch epoch) {
    Header& header = heap_.header();
    if (buffer_ == 0) {
        capacity_ = std::min(kLargestBuffer, heap_.capacity() / 8);
        buffer_ = heap_.allocate(capacity_);
        if (buffer_ == 0) {
            return false;
        }
        header.backlog.buffer = buffer_;
    }
    if (is_empty()) {
        base_ = head_;
        header.backlog.base = base_;
    }

    const std::size_t used = head_ - base_;
    Encoder encoder{std::span{&heap_.at<std::byte>(buffer_), capacity_}.subspan(used)};
    Pages pages;
    std::pmr::monotonic_buffer_resource memory{scratch_.bytes().data(), scratch_.bytes().size(),
                                               &pages};
    const Cut cut = read_cut(heap_.view(), epoch, kPatience, &memory);
    transfer(encoder, cut);
    const std::uint64_t check =
        checksum(encoder.room.data(), std::min(encoder.size, encoder.room.size()));
    encoder.bytes(&check, sizeof check);
    touched_ = std::min(capacity_, std::max(touched_, used + encoder.size));
    if (encoder.size > encoder.room.size()) {
        return false;
    }
    // Claiming comes first, since the copy is only good if the collector has not moved on.
    if (claim_cut(header, epoch)) {
        head_ += encoder.size;
        header.backlog.head.store(head_, std::memory_order_release);
    }
    return true;
}

void BacklogWriter::shrink() noexcept {
    if (touched_ > 0 && is_empty()) {
        heap_.discard(buffer_, std::exchange(touched_, 0));
    }
}

void BacklogWriter::clear() noexcept {
    heap_.header().backlog.tail = head_;
}

std::optional<Cut> take_from_backlog(const View& view) {
    BacklogState& state = view.header().backlog;
    const std::uint64_t tail = state.tail.load();
    const std::uint64_t size = state.head.load(std::memory_order_acquire) - tail;
    if (size == 0) {
        return std::nullopt;
    }
    const std::byte* first =
        &view.at<std::byte>(state.buffer.get() + (tail - state.base.get()), size);
    Decoder decoder{{first, size}};
    Cut cut;
    transfer(decoder, cut);
    const std::uint64_t expected = checksum(first, size - decoder.rest.size());
    std::uint64_t check = 0;
    decoder.bytes(&check, sizeof check);
    if (check != expected) {
        throw Corrupt{"a cut in the backlog has changed"};
    }
    state.tail.store(tail + size - decoder.rest.size(), std::memory_order_release);
    return cut;
}

} // namespace stepprof::arena
