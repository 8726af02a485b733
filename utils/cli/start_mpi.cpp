// The MPI build of the analyzer. Rank 0 runs the command as ever, and the others are its workers.

#include "utils/base/error.hpp"
#include "utils/base/time.hpp"
#include "utils/cli/crew.hpp"

#include <mpi.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <utility>

namespace stepprof::cli {
namespace {

constexpr int kLeader = 0;

// A task's tag is the position of its job.
constexpr int kReplyTag = 100;
constexpr int kStopTag = 101;

/// MPI counts in an int, so a message goes in pieces. One that is not full is the last.
constexpr std::size_t kPieceSize = std::size_t{1} << 20U;

void send_bytes(int rank, int tag, std::string_view bytes) {
    for (std::size_t first = 0; first <= bytes.size(); first += kPieceSize) {
        const std::string_view piece = bytes.substr(first, kPieceSize);
        MPI_Send(piece.data(), static_cast<int>(piece.size()), MPI_CHAR, rank, tag, MPI_COMM_WORLD);
    }
}

struct Message {
    int rank;
    int tag;
    std::string bytes;
};

/// MPI's own waiting spins, which would take the core from a rank that shares it.
std::optional<Message> receive_bytes(bool wait) {
    MPI_Status status{};
    for (Nanoseconds pause = kMillisecond / 100;; pause = std::min(2 * pause, kMillisecond)) {
        int has_come = 0;
        MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &has_come, &status);
        if (has_come != 0) {
            break;
        }
        if (!wait) {
            return std::nullopt;
        }
        nap(pause);
    }
    Message message{status.MPI_SOURCE, status.MPI_TAG, {}};
    for (int size = kPieceSize; std::cmp_equal(size, kPieceSize);) {
        MPI_Probe(message.rank, message.tag, MPI_COMM_WORLD, &status);
        MPI_Get_count(&status, MPI_CHAR, &size);
        const std::size_t before = message.bytes.size();
        message.bytes.resize(before + static_cast<std::size_t>(size));
        MPI_Recv(message.bytes.data() + before, size, MPI_CHAR, message.rank, message.tag,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    return message;
}

/// Worker 0 is rank 1.
class RankTeam final : public analysis::Team {
public:
    explicit RankTeam(int ranks) : size_{static_cast<std::size_t>(ranks - 1)} { employ(this); }
    ~RankTeam() override {
        employ(nullptr);
        for (std::size_t worker = 0; worker < size_; ++worker) {
            send_bytes(static_cast<int>(worker) + 1, kStopTag, "");
        }
    }

    [[nodiscard]] std::size_t size() const override { return size_; }

    /// More workers would lose more by waiting for it than it adds.
    [[nodiscard]] bool leader_helps() const override { return size_ < 4; }

    bool send(std::size_t worker, analysis::Job job, std::string_view task) override {
        const auto position = std::find(jobs().begin(), jobs().end(), job) - jobs().begin();
        if (position == std::ssize(jobs())) {
            return false;
        }
        send_bytes(static_cast<int>(worker) + 1, static_cast<int>(position), task);
        ++unanswered_;
        return true;
    }

    std::optional<Reply> receive(bool wait) override {
        std::optional<Message> message = receive_bytes(wait);
        if (!message) {
            return std::nullopt;
        }
        --unanswered_;
        return Reply{static_cast<std::size_t>(message->rank - 1), std::move(message->bytes)};
    }

    void abandon() noexcept override {
        while (unanswered_ > 0) {
            receive(true);
        }
    }

private:
    std::size_t size_;
    std::size_t unanswered_ = 0;
};

void work() {
    std::signal(SIGXFSZ, SIG_IGN); // The write then fails, and the leader says why.
    for (auto task = receive_bytes(true); task && task->tag != kStopTag;
         task = receive_bytes(true)) {
        const analysis::Job job = jobs()[static_cast<std::size_t>(task->tag)];
        send_bytes(kLeader, kReplyTag, analysis::reply_to(job, task->bytes));
    }
}

/// A launcher can also give each rank a command of its own, or another directory.
bool all_do_the_same(const std::vector<std::string>& words) {
    std::error_code ignored;
    std::string text = std::filesystem::current_path(ignored);
    for (const std::string& word : words) {
        text += '\0' + word;
    }
    const std::uint64_t hash = std::hash<std::string>{}(text);
    const std::array own{hash, ~hash};
    std::array<std::uint64_t, 2> common{};
    MPI_Allreduce(own.data(), common.data(), 2, MPI_UINT64_T, MPI_BAND, MPI_COMM_WORLD);
    return (common[0] | common[1]) == ~std::uint64_t{0}; // Each bit is set in all, or in none.
}

class MpiSession {
public:
    MpiSession() { MPI_Init(nullptr, nullptr); }
    MpiSession(const MpiSession&) = delete;
    MpiSession& operator=(const MpiSession&) = delete;
    ~MpiSession() { MPI_Finalize(); }
};

} // namespace

int start(CommandLine run, const std::vector<std::string>& words) {
    if (!can_be_split(words)) {
        throw Error{"this is the MPI build of report, diff and pack; use stepprof itself for the "
                    "other commands, and for --launch"};
    }
    const MpiSession session;
    int rank = 0;
    int ranks = 1;
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    const bool together = all_do_the_same(words);
    if (together && rank != kLeader) {
        work();
        return 0;
    }
    RankTeam team{together ? ranks : 1};
    return run(words);
}

} // namespace stepprof::cli
