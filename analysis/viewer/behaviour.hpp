#pragma once

// A run's signatures and classes, and its verdicts under a contract, for a page.

#include "analysis/contract/checker.hpp"
#include "analysis/query/profile_builder.hpp"
#include "analysis/signature/classes.hpp"
#include "analysis/viewer/detail.hpp"

namespace stepprof::viewer {

struct BehaviourQuery {
    std::optional<std::string> work; ///< By default the contract's, or else the usual one.
    std::optional<contract::Contract> contract;
    std::string contract_name;
    std::optional<contract::Grader> grader;
};

struct Behaviour {
    std::optional<signature::RunClasses> classes; ///< Needs two ranks or two steps.
    std::optional<contract::Check> check;
};

/// `tree` is what has been read of the run already. Throws an Error if the run lacks a name that
/// the query gives.
Behaviour read_behaviour(const analysis::Run& run, const analysis::Reading& tree,
                         const BehaviourQuery& query, const Detail& detail);

} // namespace stepprof::viewer
