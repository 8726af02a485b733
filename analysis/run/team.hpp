#pragma once

// Sharing work among processes. Threads would not do, since libhdf5 serves one at a time.

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace stepprof::analysis {

/// Turns a task into its result. It needs nothing else but files, so any process can do it.
using Job = std::string (*)(std::string_view task);

/// What a worker does with a task. The reply holds the result, or what has gone wrong.
std::string reply_to(Job job, std::string_view task);

/// Workers, as their leader sees them. Each has one task at a time.
class Team {
public:
    struct Reply {
        std::size_t worker;
        std::string bytes;
    };

    Team() = default;
    Team(const Team&) = delete;
    Team& operator=(const Team&) = delete;
    virtual ~Team() = default;

    [[nodiscard]] virtual std::size_t size() const = 0;

    /// Whether the leader has a core of its own, and time for tasks.
    [[nodiscard]] virtual bool leader_helps() const = 0;

    /// Returns false if that worker cannot be started.
    virtual bool send(std::size_t worker, Job job, std::string_view task) = 0;

    /// From any worker. Throws an Error if one has died.
    virtual std::optional<Reply> receive(bool wait) = 0;

    /// Gives up the tasks that have not been answered. Nobody works on them afterwards.
    virtual void abandon() noexcept = 0;
};

/// Children of this process, which must have no other thread.
std::unique_ptr<Team> forked_team(std::size_t size);

/// Is told how many of the files that some `activity` needs are done, and at its end that all are.
using OnProgress =
    std::function<void(const std::string& activity, std::size_t done, std::size_t files)>;

/// Who does the work on a run. By default that is the calling thread, in silence.
struct Crew {
    std::size_t cores = 1;
    Team* team = nullptr; ///< In place of this machine's cores.
    OnProgress on_progress = {};

    /// Has each of `count` tasks done, and gives their results to `take` in order, whoever has done
    /// them. Only a few are under way at once. The first Error, in that order, ends it.
    void share(Job job, std::size_t count, const std::function<std::string(std::size_t)>& task,
               const std::function<void(std::size_t, std::string_view result)>& take) const;
};

/// Counts files for as long as it lives.
class Progress {
public:
    Progress(const Crew& crew, std::string activity, std::size_t files);
    Progress(const Progress&) = delete;
    Progress& operator=(const Progress&) = delete;
    ~Progress() { advance(files_ - done_); }

    void advance(std::size_t files);

private:
    const OnProgress& show_;
    std::string activity_;
    std::size_t files_;
    std::size_t done_ = 0;
};

} // namespace stepprof::analysis
