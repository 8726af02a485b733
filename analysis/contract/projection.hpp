#pragma once

#include "analysis/contract/contract.hpp"

namespace stepprof::contract {

/// The contract for another machine. Each stage's computation, and its waiting for that of other
/// ranks, scale with the flop rate; its messages cost what the two networks charge for them.
/// Throws an Error if the contract does not say which machine it is for.
Contract projected_onto(Contract contract, const Machine& target);

/// Predicts every stage's time from its work and one rate, which is that of the whole run. Throws
/// an Error if the contract has no work.
Contract with_one_figure_of_merit(Contract contract);

} // namespace stepprof::contract
