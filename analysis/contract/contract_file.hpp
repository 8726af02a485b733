#pragma once

#include "analysis/contract/contract.hpp"

namespace stepprof::contract {

// These throw an Error that gives the line of a mistake.

Contract parse_contract(std::string_view text);
Contract read_contract(const std::filesystem::path& path);

std::string contract_text(const Contract& contract);

/// The counter that a word names, or nothing for "wall". Throws an Error if it is no clock.
std::optional<std::string> clock_named(const std::string& word);

} // namespace stepprof::contract
