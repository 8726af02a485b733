#include "analysis/contract/projection.hpp"

#include "utils/base/error.hpp"

#include <algorithm>

namespace stepprof::contract {
namespace {

/// What `machine` takes for the stage's messages, by the figures that `other` has too.
double network_time(const Stage& stage, const Machine& machine, const Machine& other) {
    double time = 0;
    if (machine.latency && other.latency) {
        time += stage.centroid(signature::kMessages) * *machine.latency;
    }
    if (machine.bytes_per_second && other.bytes_per_second) {
        time += stage.centroid(signature::kBytes) / *machine.bytes_per_second * kSecond;
    }
    return time;
}

void project_stage(Stage& stage, const Machine& from, const Machine& to, bool by_wall_clock) {
    const double before = stage.time.centroid;
    if (before <= 0) {
        return;
    }
    const double slowdown = from.flops_per_second / to.flops_per_second;
    const double waited = before * stage.waiting;
    double waits = waited * slowdown;
    if (by_wall_clock) {
        // Where messages overlap work, the rank waits for only a part of what they cost.
        const double cost = network_time(stage, from, to);
        const double hidden = std::max(cost - waited, 0.0);
        waits = std::max(waited - cost, 0.0) * slowdown +
                std::max(network_time(stage, to, from) - hidden * slowdown, 0.0);
    }
    const double after = std::max((before - waited) * slowdown + waits, 1.0);
    stage.time = stage.time.scaled(after / before);
    stage.waiting = waits / after;
    if (stage.rate) {
        *stage.rate *= before / after;
    }
}

} // namespace

Contract projected_onto(Contract contract, const Machine& target) {
    if (!contract.machine) {
        throw Error{"it has no [machine] to project from; learn it with --machine FILE, where FILE "
                    "is what `stepprof contract probe` writes on the machine of its runs"};
    }
    for (Stage& stage : contract.stages) {
        project_stage(stage, *contract.machine, target, !contract.clock);
    }
    contract.machine = target;
    contract.projection = std::max(contract.projection, Projection::Phase);
    return contract;
}

Contract with_one_figure_of_merit(Contract contract) {
    double work = 0;
    double time = 0;
    for (const Stage& stage : contract.stages) {
        if (stage.centroid(signature::kWork) > 0) {
            work += static_cast<double>(stage.intervals) * stage.centroid(signature::kWork);
            time += static_cast<double>(stage.intervals) * stage.time.centroid;
        }
    }
    if (work == 0) {
        throw Error{"a single figure of merit is a rate of work, and it has no work"};
    }
    for (Stage& stage : contract.stages) {
        if (stage.centroid(signature::kWork) > 0 && stage.time.centroid > 0) {
            const double predicted = stage.centroid(signature::kWork) / work * time;
            stage.time = stage.time.scaled(predicted / stage.time.centroid);
        }
    }
    contract.projection = Projection::Single;
    return contract;
}

} // namespace stepprof::contract
