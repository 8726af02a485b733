#pragma once

#include "libprof/bindings/bridge.hpp"
#include "pmpi/arguments.hpp"
#include "pmpi/world.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::pmpi {

/// The Fortran call that is under way. It counts in place of any C calls that its binding makes.
[[gnu::tls_model(
    "initial-exec")]] inline constinit thread_local const bridge::Routine* inside_fortran = nullptr;

/// The size of `count` elements. The type is not looked at if there are none.
inline std::int64_t bytes_of(Count count, MPI_Datatype type) noexcept {
    for (const World::KnownType& known : World::get()->common_types) {
        if (type == known.type) {
            return count * known.size;
        }
    }
    MPI_Count size = 0;
    if (count > 0) {
        PMPI_Type_size_x(type, &size);
    }
    return count * std::max<MPI_Count>(size, 0);
}

/// One call of the application's. A rule makes it, once, and then says what it moved. The region
/// ends with this object, even if the application's error handler throws.
class Call {
public:
    /// `real` calls the routine and returns its error code.
    template <class Real>
    Call(bridge::Routine& routine, const void* caller, const Real& real) noexcept
        : routine_{routine}, caller_{caller}, real_{&real}, invoke_{[](const void* function)
                                                                        -> int {
              return (*static_cast<const Real*>(function))();
          }} {}
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;
    ~Call() {
        if (holds_message_) {
            bridge::end_call(routine_, caller_, direction_, peer_, bytes_);
        } else if (begun_) {
            bridge::end_call(routine_, caller_, bytes_);
        }
    }

    /// Returns whether it was recorded and has succeeded. Only then are its arguments known to be
    /// valid, so only then may a rule ask MPI about them.
    bool make() {
        time();
        return has_succeeded();
    }

    void time() {
        begin();
        invoke();
    }

    // The parts of make().
    bool begin() noexcept { return begun_ = bridge::begin_call(routine_); }
    bool begin_in_the_past(Nanoseconds ago) noexcept {
        return begun_ = bridge::begin_past_call(routine_, ago);
    }
    void invoke() { result_ = invoke_(real_); }
    [[nodiscard]] bool has_succeeded() const noexcept {
        return begun_ && result_ == MPI_SUCCESS && World::exists_or_warn();
    }

    [[nodiscard]] int result() const noexcept { return result_; }

    [[nodiscard]] std::int64_t size() const noexcept { return bytes_; }

    /// Adds to the call's size.
    void moved(std::int64_t bytes) noexcept {
        if (std::exchange(holds_message_, false)) {
            bridge::add_message(direction_, peer_, bytes_);
        }
        bytes_ = std::max<std::int64_t>(bytes_, 0) + bytes;
    }

    /// Leaves the call without the size that moved() has given it, and returns that.
    std::int64_t take_size() noexcept { return std::exchange(bytes_, kNoSize); }

    /// Counts a point-to-point message with a world rank.
    void passed(Direction direction, Rank peer, std::int64_t bytes) noexcept {
        if (bytes_ != kNoSize) {
            moved(bytes);
            return bridge::add_message(direction, peer, bytes);
        }
        holds_message_ = true;
        direction_ = direction;
        peer_ = peer;
        bytes_ = bytes;
    }

private:
    bridge::Routine& routine_;
    const void* caller_;
    const void* real_;
    int (*invoke_)(const void* real);
    std::int64_t bytes_ = kNoSize;
    /// Most calls have one message, which is held back to be counted along with the call.
    bool holds_message_ = false;
    Direction direction_ = Direction::Sent;
    Rank peer_ = 0;
    int result_ = MPI_SUCCESS;
    bool begun_ = false;
};

} // namespace stepprof::pmpi
