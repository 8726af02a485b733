#pragma once

// The arena's memory, from either side: the application allocates in it, and readers view it.

#include "dump/arena/kept_descriptor.hpp"
#include "dump/arena/layout.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

#include <span>

namespace stepprof::arena {

/// The arena holds something that the protocol cannot have put there.
class Corrupt : public Error {
public:
    explicit Corrupt(const std::string& what) : Error{"shared memory is damaged: " + what} {}
};

/// Bounds-checked access to an arena.
class View {
public:
    explicit View(std::span<std::byte> bytes) noexcept : bytes_{bytes} {}

    /// For an arena of which only the first `accessible` bytes may be touched, as they grow.
    View(std::span<std::byte> bytes, const std::atomic<std::size_t>& accessible) noexcept
        : bytes_{bytes}, accessible_{&accessible} {}

    [[nodiscard]] Header& header() const noexcept {
        return *reinterpret_cast<Header*>(bytes_.data());
    }

    [[nodiscard]] std::size_t size() const noexcept { return bytes_.size(); }

    /// The record at `offset`, which with whatever follows it takes `size` bytes.
    template <class T>
    [[nodiscard]] T& at(std::size_t offset, std::size_t size = sizeof(T)) const {
        const std::size_t end = accessible_ != nullptr ? accessible_->load() : bytes_.size();
        if (offset < sizeof(Header) || offset % alignof(T) != 0 || offset > end ||
            size > end - offset) {
            throw Corrupt{"an offset is out of range"};
        }
        return *reinterpret_cast<T*>(bytes_.data() + offset);
    }

private:
    std::span<std::byte> bytes_;
    const std::atomic<std::size_t>* accessible_ = nullptr;
};

/// Owns a range of address space.
class Mapping {
public:
    Mapping() = default;
    /// Maps a whole file, or zeros of this process's own if `descriptor` is -1. Pages cost nothing
    /// until they are touched. The mapping is empty if that fails.
    Mapping(std::size_t size, int protection, int descriptor = -1) noexcept;
    Mapping(Mapping&& other) noexcept : bytes_{std::exchange(other.bytes_, {})} {}
    Mapping& operator=(Mapping&& other) noexcept {
        std::swap(bytes_, other.bytes_);
        return *this;
    }
    ~Mapping();

    /// Writable zeros of this process's own. Unlike malloc(), it is safe in a signal handler.
    static Mapping zeros(std::size_t size) noexcept;

    /// Maps an arena that another process has sent, after checking that it cannot shrink.
    static Mapping of_arena(const Descriptor& file);

    /// Gives up ownership without unmapping.
    void keep_for_ever() noexcept { bytes_ = {}; }

    explicit operator bool() const noexcept { return !bytes_.empty(); }
    [[nodiscard]] std::span<std::byte> bytes() const noexcept { return bytes_; }

    template <class T>
    [[nodiscard]] T* as() const noexcept {
        return reinterpret_cast<T*>(bytes_.data());
    }

private:
    std::span<std::byte> bytes_;
};

/// The application's side of an arena. All of it is thread-safe and free of locks.
class Heap {
public:
    /// Creates an arena of `size` bytes, or less under `ulimit -f` or `ulimit -v`.
    explicit Heap(std::size_t size = kMaxArenaSize);

    /// Zeroed memory, or 0 when the arena is full.
    Offset allocate(std::size_t size, std::size_t alignment = alignof(std::int64_t)) noexcept;

    /// Gives the whole pages of a range back to the system. They read as zeros afterwards.
    void discard(Offset offset, std::size_t size) const noexcept;

    /// For offsets that allocate() returned.
    template <class T>
    [[nodiscard]] T& at(Offset offset) const noexcept {
        return *reinterpret_cast<T*>(mapping_.bytes().data() + offset);
    }

    [[nodiscard]] Offset offset_of(const void* record) const noexcept {
        return static_cast<Offset>(static_cast<const std::byte*>(record) - mapping_.bytes().data());
    }

    [[nodiscard]] Header& header() const noexcept { return at<Header>(0); }
    [[nodiscard]] std::size_t capacity() const noexcept { return mapping_.bytes().size(); }
    [[nodiscard]] std::size_t used() const noexcept { return used_; }
    [[nodiscard]] View view() const noexcept { return {mapping_.bytes(), writable_}; }

    /// The file behind the arena, to be sent to each collector. The mapping does not need it.
    [[nodiscard]] KeptDescriptor& file() noexcept { return file_; }

private:
    KeptDescriptor file_;
    Mapping mapping_;
    std::atomic<std::size_t> used_{0};
    std::atomic<std::size_t> writable_{0};
};

} // namespace stepprof::arena
