#pragma once

#include "dump/model/control_folder.hpp"
#include "utils/base/run_directory.hpp"

#include <map>
#include <variant>

namespace stepprof::collector {

/// A Reply is one that refuses a request, and only has to be sent.
using Mail = std::variant<model::Request, model::Decision, model::Reply>;

/// Looks in the run's control folder for what a collector has not seen yet. It starts from the
/// first request, so that a node which comes late is switched as the others are.
class Inbox {
public:
    /// With a `period` of 0 it never looks.
    explicit Inbox(Nanoseconds period) : period_{period} {}

    /// On the monotonic clock. It looks more often just after a request.
    [[nodiscard]] std::optional<Nanoseconds> next_look() const {
        return period_ > 0 ? std::optional{next_look_} : std::nullopt;
    }

    /// Decides against a change whose asker has not decided in time.
    std::vector<Mail> look(const RunDirectory& run, Nanoseconds now);

private:
    bool take_request(const model::ControlFolder& folder, const RunDirectory& run, Nanoseconds now,
                      std::vector<Mail>& mail);
    void take_decisions(const model::ControlFolder& folder, Nanoseconds now,
                        std::vector<Mail>& mail);

    Nanoseconds period_;
    Nanoseconds next_look_ = 0;
    Nanoseconds alert_until_ = 0;
    std::int64_t next_ = 0;
    std::map<std::int64_t, Nanoseconds> undecided_; ///< Requests, and when patience ends.
};

} // namespace stepprof::collector
