#pragma once

// What a machine can do, as one rank sees it.

#include "utils/base/toml_tree.hpp"

#include <optional>

namespace stepprof::contract {

struct Machine {
    std::string name;
    double flops_per_second = 0;
    std::optional<double> bytes_per_second; ///< From one rank to another.
    std::optional<double> latency;          ///< Of a message, in nanoseconds.
};

// These throw an Error that gives the line of a mistake.

Machine machine_in(const TomlNode& table);
Machine read_machine(const std::filesystem::path& path);

/// The keys, a line each.
std::string machine_text(const Machine& machine);

} // namespace stepprof::contract
