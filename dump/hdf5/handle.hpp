#pragma once

// Owning handles round libhdf5, and its failures as Errors. libhdf5 is not thread-safe, so all of
// this is used under one lock.

#include <hdf5.h>

#include <mutex>
#include <utility>

namespace stepprof::hdf5 {

/// libhdf5 is often built without locks of its own.
extern std::mutex library_mutex;

/// Lets other threads have the library for a while. This one must hold the lock.
class Unlocked {
public:
    Unlocked() { library_mutex.unlock(); }
    Unlocked(const Unlocked&) = delete;
    Unlocked& operator=(const Unlocked&) = delete;
    ~Unlocked() { library_mutex.lock(); }
};

/// Keeps libhdf5 from printing its own errors. Comes before any other call on a thread.
void silence_library();

/// Throws an Error that gives the cause of libhdf5's latest failure.
[[noreturn]] void throw_failure();

/// Passes on a result of libhdf5 unless it is negative.
template <class Result>
Result checked(Result result) {
    if (result < 0) {
        throw_failure();
    }
    return result;
}

/// Owns an identifier of any kind.
class Handle {
public:
    explicit Handle(hid_t id) : id_{checked(id)} {}
    Handle(Handle&& other) noexcept : id_{std::exchange(other.id_, H5I_INVALID_HID)} {}
    Handle& operator=(Handle&& other) noexcept {
        std::swap(id_, other.id_);
        return *this;
    }
    ~Handle() {
        if (id_ != H5I_INVALID_HID) {
            H5Idec_ref(id_);
        }
    }

    operator hid_t() const noexcept { return id_; }
    hid_t release() noexcept { return std::exchange(id_, H5I_INVALID_HID); }

private:
    hid_t id_;
};

} // namespace stepprof::hdf5
