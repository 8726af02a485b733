#pragma once

#include "dump/model/snapshot.hpp"

namespace stepprof::fuzz {

/// Gives valid snapshots to each analysis and each renderer, with the options in the bits of
/// `choices`. An analysis may refuse them, but its output has to be harmless text.
void analyse_in_every_way(const std::vector<model::Snapshot>& run, std::uint8_t choices);

} // namespace stepprof::fuzz
