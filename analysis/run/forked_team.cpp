#include "analysis/run/team.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

#include <array>
#include <csignal>
#include <vector>

#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stepprof::analysis {
namespace {

/// Repeats `move`, which is as send() or recv() from an offset on, until `size` bytes have gone.
bool move_all(std::size_t size, const auto& move) {
    for (std::size_t done = 0; done < size;) {
        const ssize_t count = move(done, size - done);
        if (count == 0 || (count < 0 && errno != EINTR)) {
            return false;
        }
        done += count > 0 ? static_cast<std::size_t>(count) : 0;
    }
    return true;
}

bool send_message(int socket, std::string_view message) {
    const auto send_bytes = [socket](const char* bytes, std::size_t size) {
        return move_all(size, [&](std::size_t from, std::size_t count) {
            return send(socket, bytes + from, count, MSG_NOSIGNAL);
        });
    };
    const std::size_t size = message.size();
    return send_bytes(reinterpret_cast<const char*>(&size), sizeof size) &&
           send_bytes(message.data(), size);
}

std::optional<std::string> receive_message(int socket) {
    const auto receive_bytes = [socket](char* bytes, std::size_t size) {
        return move_all(size, [&](std::size_t from, std::size_t count) {
            return recv(socket, bytes + from, count, 0);
        });
    };
    std::size_t size = 0;
    if (!receive_bytes(reinterpret_cast<char*>(&size), sizeof size)) {
        return std::nullopt;
    }
    std::string message(size, '\0');
    return receive_bytes(message.data(), size) ? std::optional{std::move(message)} : std::nullopt;
}

/// No exception may lead a child back into its parent's code.
[[noreturn]] void work_for(pid_t leader, int socket, Job job) noexcept {
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    while (const auto task = getppid() == leader ? receive_message(socket) : std::nullopt) {
        send_message(socket, reply_to(job, *task));
    }
    _exit(0);
}

/// A child starts with its first task, and does that job until the team is abandoned.
class ForkedTeam final : public Team {
public:
    explicit ForkedTeam(std::size_t size) : children_(size) {}
    ~ForkedTeam() override { abandon(); }

    [[nodiscard]] std::size_t size() const override { return children_.size(); }
    [[nodiscard]] bool leader_helps() const override { return false; }

    bool send(std::size_t worker, Job job, std::string_view task) override {
        Child& child = children_[worker];
        if (child.pid <= 0 && !start(child, job)) {
            return false;
        }
        if (!send_message(child.socket.get(), task)) {
            throw death_of(child);
        }
        return true;
    }

    std::optional<Reply> receive(bool wait) override {
        std::vector<pollfd> sockets;
        sockets.reserve(children_.size());
        for (const Child& child : children_) {
            sockets.push_back({child.socket.get(), POLLIN, 0});
        }
        if (poll(sockets.data(), sockets.size(), wait ? -1 : 0) < 0 && errno != EINTR) {
            throw system_failure("cannot wait for the workers");
        }
        for (std::size_t worker = 0; worker < sockets.size(); ++worker) {
            if (sockets[worker].revents != 0) {
                auto bytes = receive_message(sockets[worker].fd);
                if (!bytes) {
                    throw death_of(children_[worker]);
                }
                return Reply{worker, std::move(*bytes)};
            }
        }
        return std::nullopt;
    }

    void abandon() noexcept override {
        for (Child& child : children_) {
            end(child);
        }
    }

private:
    struct Child {
        pid_t pid = 0;
        Descriptor socket;
    };

    static bool start(Child& child, Job job) {
        std::array<int, 2> ends{};
        if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
            return false;
        }
        Descriptor ours{ends[0]};
        const Descriptor theirs{ends[1]};
        const pid_t leader = getpid();
        child.pid = fork();
        if (child.pid == 0) {
            work_for(leader, theirs.get(), job);
        }
        if (child.pid > 0) {
            child.socket = clear_of_standard_streams(std::move(ours));
        }
        return child.pid > 0;
    }

    /// Returns its status.
    static int end(Child& child) noexcept {
        int status = 0;
        if (child.pid > 0) {
            kill(child.pid, SIGKILL);
            while (waitpid(child.pid, &status, 0) < 0 && errno == EINTR) {
            }
        }
        child = {};
        return status;
    }

    static Error death_of(Child& child) {
        const int status = end(child);
        return Error{std::string{"a worker has died"} +
                     (WIFSIGNALED(status) ? " of signal " + std::to_string(WTERMSIG(status)) : "") +
                     "; if memory is short, taskset gives this command fewer cores and workers"};
    }

    std::vector<Child> children_;
};

} // namespace

std::unique_ptr<Team> forked_team(std::size_t size) {
    return std::make_unique<ForkedTeam>(size);
}

} // namespace stepprof::analysis
