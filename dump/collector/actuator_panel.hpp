#pragma once

#include "dump/collector/description.hpp"
#include "dump/model/control.hpp"

namespace stepprof::collector {

/// The collector's side of one process's actuators. arena::ActuatorCell explains how they change.
/// All of it throws Corrupt.
class ActuatorPanel {
public:
    /// It reads the journal when it has to.
    ActuatorPanel(const arena::View& view, Description& description)
        : view_{view}, description_{description} {}

    [[nodiscard]] std::vector<model::Actuator> list() const;

    /// Sets the answer's interval, or else its refusal. From then on the process waits at its dumps
    /// for the decision.
    void propose(const model::Request& request, model::Answer& answer);

    void decide(const model::Decision& decision);

    [[nodiscard]] bool is_undecided() const;

private:
    using Cells = std::map<std::string, arena::ActuatorCell*>;

    [[nodiscard]] Cells cells() const;

    arena::View view_;
    Description& description_;
};

} // namespace stepprof::collector
