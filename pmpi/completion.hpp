#pragma once

// The rules for the calls that complete requests. They are inline, as those for sends are.

#include "pmpi/pending.hpp"

#include <array>
#include <memory>
#include <span>

namespace stepprof::pmpi::rules {

/// Memory for some objects that are not constructed yet. It is on the stack if they are few.
template <class T>
class Room {
public:
    Room() noexcept {} // NOLINT(*-member-init,*-equals-default): clearing it would take too long

    /// Null if memory has run out.
    T* take(int count) noexcept {
        const std::size_t size = static_cast<std::size_t>(count) * sizeof(T);
        if (size <= few_.size()) [[likely]] {
            return reinterpret_cast<T*>(few_.data());
        }
        many_.reset(new (std::nothrow) std::byte[size]);
        return reinterpret_cast<T*>(many_.get());
    }

private:
    alignas(T) std::array<std::byte, 64 * sizeof(T)> few_;
    std::unique_ptr<std::byte[]> many_; // NOLINT(*-avoid-c-arrays)
};

/// A call that may complete receives. It notes them beforehand, since completing a request erases
/// its handle, and gets their statuses even where the application ignores them.
class Completion {
public:
    Completion(Call& call, int length, const Requests& requests, Statuses statuses,
               int status_count) noexcept
        : call_{call}, requests_{requests}, statuses_{statuses} {
        Watched* const first = requests && length > 0 ? watched_room_.take(length) : nullptr;
        Watched* last = first;
        for (int position = 0; first != nullptr && position < length; ++position) {
            MPI_Request request = requests[position];
            const auto table = pending_requests.access();
            if (const Pending* pending = table.find(request);
                pending != nullptr && pending->receiving) {
                new (last++) Watched{position, request, *pending};
            }
        }
        watched_ = {first, last};
        if (MPI_Status* room = !watched_.empty() && statuses.are_ignored()
                                   ? status_room_.take(status_count)
                                   : nullptr) {
            statuses.redirect_to(room);
        }
    }

    /// Makes the call, and returns whether there may be something to count.
    bool make() {
        if (call_.make()) [[likely]] {
            return !watched_.empty();
        }
        for (const Watched& receive : watched_) {
            if (requests_[receive.position] == MPI_REQUEST_NULL) {
                settle(receive);
            }
        }
        return false;
    }

    /// The request at `position`, if there is such a one, has completed with this status.
    void completed(int position, int status) {
        const auto receive = std::lower_bound(
            watched_.begin(), watched_.end(), position,
            [](const Watched& each, int wanted) { return each.position < wanted; });
        if (receive != watched_.end() && receive->position == position) {
            count(*receive, status);
        }
    }

    void all_completed() {
        for (const Watched& receive : watched_) {
            count(receive, receive.position);
        }
    }

private:
    struct Watched {
        int position;
        MPI_Request request;
        Pending pending;
    };

    static void settle(const Watched& receive) {
        const bool once = receive.pending.kind == Pending::Kind::Receive;
        if (const auto table = pending_requests.access();
            Pending* entry = table.find(receive.request)) {
            if (entry->serial == receive.pending.serial) {
                once ? table.erase(*entry) : void(entry->receiving = false);
            }
        }
        if (once && receive.pending.peers != nullptr) {
            Peers::release(receive.pending.peers);
        }
    }

    void count(const Watched& receive, int status_position) {
        if (!statuses_.are_ignored()) {
            if (const MPI_Status status = statuses_[status_position]; !is_cancelled(status)) {
                count_received(call_, receive.pending, status);
            } else if (is_tracing()) {
                withdraw(receive.pending.envelope, receive.pending.peer);
            }
        }
        settle(receive);
    }

    Call& call_;
    const Requests& requests_;
    Statuses statuses_;
    std::span<const Watched> watched_; ///< By position.
    Room<Watched> watched_room_;
    Room<MPI_Status> status_room_;
};

inline constexpr int kAlways = 1;

inline void test_all(Call& call, int length, const Requests& requests, const int* done,
                     Statuses statuses) {
    if (Completion completion{call, length, requests, statuses, length};
        completion.make() && *done != 0) {
        completion.all_completed();
    }
}

inline void wait(Call& call, const Requests& request, Statuses status) {
    test_all(call, 1, request, &kAlways, status);
}

inline void test(Call& call, const Requests& request, const int* done, Statuses status) {
    test_all(call, 1, request, done, status);
}

inline void wait_all(Call& call, int length, const Requests& requests, Statuses statuses) {
    test_all(call, length, requests, &kAlways, statuses);
}

/// When none has completed, the index is MPI_UNDEFINED, which is no position.
inline void complete_any(Call& call, int length, const Requests& requests, Indices index,
                         Statuses status) {
    if (Completion completion{call, length, requests, status, 1}; completion.make()) {
        completion.completed(*index.values - index.first, 0);
    }
}

inline void complete_some(Call& call, int length, const Requests& requests, const int* done,
                          Indices indices, Statuses statuses) {
    if (Completion completion{call, length, requests, statuses, length}; completion.make()) {
        for (int i = 0; i < *done; ++i) {
            completion.completed(indices.values[i] - indices.first, i);
        }
    }
}

} // namespace stepprof::pmpi::rules
