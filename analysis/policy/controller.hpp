#pragma once

#include "analysis/policy/policy.hpp"
#include "dump/model/control.hpp"

#include <deque>

namespace stepprof::policy {

struct Change {
    model::Setting setting;
    double before = 0;
    std::vector<Range> ranks;
    std::string outcome = {}; ///< For whoever makes the change to fill in.
};

/// One evaluation of the rules.
struct Turn {
    std::int64_t interval = 0; ///< The last of its window.
    std::string phase;
    std::int64_t step = 0;
    fuzzy::Inputs inputs;
    std::map<std::string, std::optional<double>, std::less<>> outputs;
    std::vector<Change> changes = {};
};

/// Takes a run's intervals in order, and says what a policy wants changed. It changes nothing
/// itself.
class Controller {
public:
    explicit Controller(Policy policy) : policy_{std::move(policy)} {}

    /// Nothing until the window is full. An interval that lacks ranks or a sensor, is merged, or is
    /// of another phase is passed over.
    std::optional<Turn> add(const analysis::Period& period);

    /// Starts a new window after this interval, since the earlier ones tell of what no longer
    /// holds.
    void start_after(std::int64_t interval);

    /// Changes are kept within these.
    void set_bounds(const model::Actuator& actuator) { bounds_[actuator.name] = actuator; }

    /// Whether the period has one of the policy's actuators whose bounds are not known.
    [[nodiscard]] bool lacks_bounds(const analysis::Period& period) const;

    /// A sentence for each name of the policy's that no interval has had so far.
    [[nodiscard]] std::vector<std::string> never_found() const;

private:
    std::optional<double> read(const Readings& readings, const std::string& what,
                               const Sensor& sensor);
    void add_changes(const Readings& readings, Turn& turn);

    Policy policy_;
    std::deque<fuzzy::Inputs> window_;
    std::int64_t ignored_until_ = -1;
    std::map<std::string, model::Actuator> bounds_;
    std::set<std::string> phases_;
    std::map<std::string, std::string> missing_; ///< Why, or empty once it has been found.
};

} // namespace stepprof::policy
