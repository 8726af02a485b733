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

struct Watched {
    int position;
    bool is_settled;
    MPI_Request request;
    Pending pending;
};

/// MPI gets an address in it. Apart from that, a Completion and its Call can live in registers.
struct Rooms {
    Room<Watched> watched;
    Room<MPI_Status> statuses;
};

/// A call that may complete receives. It notes them beforehand, since completing a request erases
/// its handle, and gets their statuses even where the application ignores them.
class Completion {
public:
    enum class Completes { Some, All };

    Completion(Call& call, Rooms& rooms, int length, const Requests& requests, Statuses statuses,
               int status_count, Completes completes = Completes::Some) noexcept
        : call_{call}, requests_{requests}, statuses_{statuses},
          forgets_first_{completes == Completes::All ||
                         threads_may_overlap.load(std::memory_order_relaxed)} {
        Watched* const first = requests && length > 0 ? rooms.watched.take(length) : nullptr;
        Watched* last = first;
        for (int position = 0; first != nullptr && position < length; ++position) {
            MPI_Request request = requests[position];
            const auto table = pending_requests.access();
            if (Pending* pending = table.find(request); pending != nullptr && pending->receiving) {
                new (last++) Watched{position, false, request, *pending};
                if (forgets_first_) {
                    forget(table, *pending);
                }
            }
        }
        watched_ = {first, last};
        if (MPI_Status* room = !watched_.empty() && statuses.are_ignored()
                                   ? rooms.statuses.take(status_count)
                                   : nullptr) {
            statuses.redirect_to(room);
        }
    }
    Completion(const Completion&) = delete;
    Completion& operator=(const Completion&) = delete;

    /// After a failure, or an exception from an error handler, only the handles tell what is left.
    ~Completion() {
        if (has_succeeded_ && !forgets_first_) {
            return;
        }
        for (Watched& receive : watched_) {
            if (receive.is_settled) [[likely]] {
                continue;
            }
            if (!has_succeeded_ && requests_[receive.position] != receive.request) {
                settle(receive);
            } else if (forgets_first_) {
                remember(receive.request, receive.pending);
            }
        }
    }

    /// Makes the call, and returns whether it may have completed a receive.
    bool make() {
        is_recorded_ = call_.make();
        has_succeeded_ = call_.result() == MPI_SUCCESS;
        return has_succeeded_ && !watched_.empty();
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
        for (Watched& receive : watched_) {
            count(receive, receive.position);
        }
    }

private:
    /// A persistent receive stays in the table, for its next start.
    static void forget(const PendingTable::Access& table, Pending& receive) {
        if (receive.kind == Pending::Kind::Receive) {
            table.erase(receive);
        } else {
            receive.receiving = false;
        }
    }

    void settle(Watched& receive) const {
        receive.is_settled = true;
        if (!forgets_first_) {
            const auto table = pending_requests.access();
            if (Pending* entry = table.find(receive.request)) {
                forget(table, *entry);
            }
        }
        if (receive.pending.kind == Pending::Kind::Receive && receive.pending.peers != nullptr) {
            Peers::release(receive.pending.peers);
        }
    }

    void count(Watched& receive, int status_position) {
        if (is_recorded_ && !statuses_.are_ignored()) {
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
    /// The receives leave the table before the call, and those that are left come back after it.
    /// That saves a lookup where all complete. Among threads it is a must, since MPI may give a
    /// completed request's handle to another thread before this call has returned.
    bool forgets_first_;
    bool has_succeeded_ = false;
    bool is_recorded_ = false;
    std::span<Watched> watched_; ///< By position.
};

inline void wait_all(Call& call, int length, const Requests& requests, Statuses statuses) {
    Rooms rooms;
    if (Completion completion{call, rooms, length, requests, statuses, length,
                              Completion::Completes::All};
        completion.make()) {
        completion.all_completed();
    }
}

inline void wait(Call& call, const Requests& request, Statuses status) {
    wait_all(call, 1, request, status);
}

inline void test_all(Call& call, int length, const Requests& requests, const int* done,
                     Statuses statuses) {
    Rooms rooms;
    if (Completion completion{call, rooms, length, requests, statuses, length};
        completion.make() && *done != 0) {
        completion.all_completed();
    }
}

inline void test(Call& call, const Requests& request, const int* done, Statuses status) {
    test_all(call, 1, request, done, status);
}

/// When none has completed, the index is MPI_UNDEFINED, which is no position.
inline void complete_any(Call& call, int length, const Requests& requests, Indices index,
                         Statuses status) {
    Rooms rooms;
    if (Completion completion{call, rooms, length, requests, status, 1}; completion.make()) {
        completion.completed(*index.values - index.first, 0);
    }
}

inline void complete_some(Call& call, int length, const Requests& requests, const int* done,
                          Indices indices, Statuses statuses) {
    Rooms rooms;
    if (Completion completion{call, rooms, length, requests, statuses, length}; completion.make()) {
        for (int i = 0; i < *done; ++i) {
            completion.completed(indices.values[i] - indices.first, i);
        }
    }
}

} // namespace stepprof::pmpi::rules
