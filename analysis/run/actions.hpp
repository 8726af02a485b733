#pragma once

// What has been asked of a run, and what has come of it.

#include "dump/model/control.hpp"

#include <filesystem>
#include <map>
#include <set>

namespace stepprof::analysis {

struct Action {
    model::Request request;
    std::vector<model::Reply> replies = {};
    std::optional<model::Decision> decision = {};

    // Only whoever has asked knows these two.
    std::vector<std::string> silent_nodes = {};
    std::vector<Rank> missing_ranks =
        {}; ///< They are meant, have not ended, and have not answered.

    /// Those of which some process has not refused.
    [[nodiscard]] std::set<Rank> obeying_ranks() const;

    /// Whether it has been done, or is due, on any rank.
    [[nodiscard]] bool is_done() const {
        return request.needs_decision() ? decision && decision->interval : !obeying_ranks().empty();
    }

    /// A sentence for each reason that it has not been done everywhere.
    [[nodiscard]] std::vector<std::string> problems() const;

    /// The same for what has been done, but perhaps not as expected.
    [[nodiscard]] std::vector<std::string> remarks() const;

    /// As in "done on ranks 0-3".
    [[nodiscard]] std::string outcome() const;
};

/// In order. A file that cannot be read adds a sentence to `warnings`.
std::vector<Action> read_actions(const std::filesystem::path& run,
                                 std::vector<std::string>& warnings);

} // namespace stepprof::analysis
