#pragma once

// What steers a diagnosis: a policy, with the user's own files on top. docs/diagnosing.md explains
// each item, and policies/default.toml has the defaults.

#include "utils/base/time.hpp"

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace stepprof::diagnosis {

/// Shares are fractions, times nanoseconds and sizes bytes.
struct Thresholds {
    double recoverable = 0;
    double least_time = 0;
    double waiting = 0;
    double unexplained = 0;
    double uneven = 0;
    double moving = 0;
    double io = 0;
    double small_io = 0;
    double small_message = 0;
    double large_message = 0;
    double latency = 0;
    double bandwidth = 0;
    double growth = 0;
    double efficiency = 0;
    double hot = 0;
    double hysteresis = 0;
};

enum class Search { BreadthFirst, DepthFirst, Exhaustive };

/// Prefers a method for a goal, or rules it out.
struct ControlRule {
    std::string origin; ///< Its file and line, as are those below.
    std::string goal;
    std::optional<std::string> fault;
    std::optional<bool> key; ///< Only for key hypotheses, or only for the others.
    std::string method;
    bool avoids = false;
};

struct Predicate {
    std::string origin;
    std::string name;
    std::string region; ///< A pattern.
    std::string condition;
    std::optional<std::string> recoverable;
    std::string advice;
};

/// `region` takes less than `limit` of `whole`, or without one of the run.
struct ShareExpectation {
    std::string origin;
    std::string region;
    double limit = 0;
    std::optional<std::string> whole;
};

/// After each end of `first`, `region` begins on the same thread within `limit`.
struct SequenceExpectation {
    std::string origin;
    std::string region;
    std::string first;
    Nanoseconds limit = 0;
};

struct Knowledge {
    std::string policy;
    Search search = Search::BreadthFirst;
    bool plans_first = true; ///< No experiment runs while another can still be planned.
    bool is_live = false;
    std::int64_t window = 1;                    ///< The periods of a live run that a test takes.
    std::vector<std::vector<std::string>> keys; ///< The components of the key hypotheses.
    std::vector<std::string> waits;             ///< Patterns of regions that only wait.
    std::vector<ControlRule> rules;             ///< The first that applies decides.
    Thresholds thresholds;
    std::vector<Predicate> predicates;
    std::vector<ShareExpectation> shares;
    std::vector<SequenceExpectation> sequences;
};

inline constexpr std::string_view kDefaultPolicy = "default";

std::vector<std::string> policy_names();

/// One of those, on top of the default one.
Knowledge built_in_policy(const std::string& name = std::string{kDefaultPolicy});

/// Puts a TOML text on top. Throws an Error that names `origin` and the line.
void add_knowledge(std::string_view text, const std::string& origin, Knowledge& knowledge);
void add_knowledge_file(const std::filesystem::path& file, Knowledge& knowledge);

} // namespace stepprof::diagnosis
