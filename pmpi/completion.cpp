#include "pmpi/pending.hpp"
#include "pmpi/rules.hpp"

#include <array>
#include <memory_resource>

namespace stepprof::pmpi::rules {
namespace {

/// A call that may complete receives. It notes them beforehand, since completing a request erases
/// its handle, and gets their statuses even where the application ignores them.
class Completion {
public:
    Completion(Call& call, int length, Requests requests, Statuses statuses,
               int status_count) noexcept // NOLINT(*-member-init): scratch_
        : call_{call}, requests_{requests}, statuses_{statuses} {
        try {
            for (int position = 0; requests && position < length; ++position) {
                watch(position);
            }
            if (!watched_.empty() && statuses.are_ignored()) {
                const auto count = static_cast<std::size_t>(status_count);
                statuses.redirect_to(
                    std::pmr::polymorphic_allocator<MPI_Status>{&memory_}.allocate(count));
            }
        } catch (const std::bad_alloc&) {
            // The statuses stay ignored, and the messages go uncounted.
        }
    }

    /// Makes the call, and returns whether there may be something to count.
    bool make() {
        if (call_.make()) {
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
        std::uint64_t serial;
        PeersOf peers;
    };

    void watch(int position) {
        if (MPI_Request request = requests_[position]; request != MPI_REQUEST_NULL) {
            PendingRequests::instance().use([&](const auto& map) {
                if (const auto known = map.find(request);
                    known != map.end() && known->second.receiving) {
                    watched_.push_back(
                        {position, request, known->second.serial, known->second.peers});
                }
            });
        }
    }

    static void settle(const Watched& receive) {
        PendingRequests::instance().use([&](auto& map) {
            const auto known = map.find(receive.request);
            if (known != map.end() && known->second.serial == receive.serial) {
                known->second.receiving = false;
                if (known->second.kind == Pending::Kind::Receive) {
                    map.erase(known); // Its peers live on in `receive`, until after the lock.
                }
            }
        });
    }

    void count(const Watched& receive, int status_position) {
        settle(receive);
        if (statuses_.are_ignored()) {
            return;
        }
        const MPI_Status status = statuses_[status_position];
        int cancelled = 0;
        PMPI_Test_cancelled(&status, &cancelled);
        if (cancelled == 0) {
            call_.received(receive.peers, status);
        }
    }

    Call& call_;
    Requests requests_;
    Statuses statuses_;
    alignas(
        std::max_align_t) std::array<std::byte, 4096> scratch_; ///< Spares most calls a malloc().
    std::pmr::monotonic_buffer_resource memory_{scratch_.data(), scratch_.size(),
                                                std::pmr::new_delete_resource()};
    std::pmr::vector<Watched> watched_{&memory_}; ///< By position.
};

constexpr int kAlways = 1;

} // namespace

void wait(Call& call, Requests request, Statuses status) {
    test_all(call, 1, request, &kAlways, status);
}

void test(Call& call, Requests request, const int* done, Statuses status) {
    test_all(call, 1, request, done, status);
}

void wait_all(Call& call, int length, Requests requests, Statuses statuses) {
    test_all(call, length, requests, &kAlways, statuses);
}

void test_all(Call& call, int length, Requests requests, const int* done, Statuses statuses) {
    if (Completion completion{call, length, requests, statuses, length};
        completion.make() && *done != 0) {
        completion.all_completed();
    }
}

/// When none has completed, the index is MPI_UNDEFINED, which is no position.
void complete_any(Call& call, int length, Requests requests, Indices index, Statuses status) {
    if (Completion completion{call, length, requests, status, 1}; completion.make()) {
        completion.completed(*index.values - index.first, 0);
    }
}

void complete_some(Call& call, int length, Requests requests, const int* done, Indices indices,
                   Statuses statuses) {
    if (Completion completion{call, length, requests, statuses, length}; completion.make()) {
        for (int i = 0; i < *done; ++i) {
            completion.completed(indices.values[i] - indices.first, i);
        }
    }
}

} // namespace stepprof::pmpi::rules
