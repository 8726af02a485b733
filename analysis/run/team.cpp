#include "analysis/run/team.hpp"

#include "utils/base/error.hpp"

#include <algorithm>
#include <map>
#include <vector>

namespace stepprof::analysis {
namespace {

// The last byte of a reply.
constexpr char kSucceeded = '+';
constexpr char kFailed = '-';

std::string_view result_in(std::string_view reply) {
    const std::string_view body = reply.substr(0, reply.size() - 1);
    if (!reply.ends_with(kSucceeded)) {
        throw Error{std::string{body}};
    }
    return body;
}

/// Hands out tasks, and keeps the replies that come before their turn.
class Dispatcher {
public:
    Dispatcher(Team& team, Job job, std::size_t count,
               const std::function<std::string(std::size_t)>& task)
        : team_{team}, job_{job}, count_{count}, task_{task} {
        for (std::size_t worker = team.size(); worker > 0; --worker) {
            idle_.push_back(worker - 1);
        }
    }
    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    ~Dispatcher() { team_.abandon(); }

    std::string reply(std::size_t wanted) {
        const std::size_t limit = std::min(count_, wanted + 2 * (team_.size() + 1));
        for (hand_out(limit);; hand_out(limit)) {
            const bool has_come = replies_.contains(wanted);
            const bool can_help = next_ < limit && (team_.leader_helps() || busy_.empty());
            if (auto reply = busy_.empty() ? std::nullopt : team_.receive(!has_come && !can_help)) {
                replies_[busy_.extract(reply->worker).mapped()] = std::move(reply->bytes);
                idle_.push_back(reply->worker);
            } else if (has_come) {
                return std::move(replies_.extract(wanted).mapped());
            } else if (can_help) {
                replies_[next_] = reply_to(job_, task_(next_));
                ++next_;
            }
        }
    }

private:
    void hand_out(std::size_t limit) {
        for (; next_ < limit && !idle_.empty(); idle_.pop_back()) {
            if (team_.send(idle_.back(), job_, task_(next_))) {
                busy_[idle_.back()] = next_++;
            }
        }
    }

    Team& team_;
    Job job_;
    std::size_t count_;
    const std::function<std::string(std::size_t)>& task_;
    std::size_t next_ = 0;
    std::vector<std::size_t> idle_;
    std::map<std::size_t, std::size_t> busy_; ///< Each worker's task.
    std::map<std::size_t, std::string> replies_;
};

} // namespace

std::string reply_to(Job job, std::string_view task) {
    try {
        return job(task) + kSucceeded;
    } catch (const std::bad_alloc&) {
        return std::string{"a worker has run out of memory"} + kFailed;
    } catch (const std::exception& error) {
        return std::string{error.what()} + kFailed;
    }
}

void Crew::share(Job job, std::size_t count, const std::function<std::string(std::size_t)>& task,
                 const std::function<void(std::size_t, std::string_view)>& take) const {
    const std::size_t children = std::min(cores, count);
    const std::unique_ptr<Team> own = forked_team(children > 1 ? children : 0);
    Dispatcher dispatcher{team != nullptr ? *team : *own, job, count, task};
    for (std::size_t position = 0; position < count; ++position) {
        take(position, result_in(dispatcher.reply(position)));
    }
}

Progress::Progress(const Crew& crew, std::string activity, std::size_t files)
    : show_{crew.on_progress}, activity_{std::move(activity)}, files_{files} {
    advance(0);
}

void Progress::advance(std::size_t files) {
    done_ += files;
    if (show_) {
        show_(activity_, done_, files_);
    }
}

} // namespace stepprof::analysis
