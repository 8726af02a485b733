#pragma once

// What is asked of a live run, and what its nodes answer. Each is a small file in the run's control
// folder, which is written once and stays as the record. docs/format.md describes them.

#include "dump/model/snapshot.hpp"
#include "utils/base/selection.hpp"

#include <array>
#include <optional>

namespace stepprof::model {

inline constexpr std::string_view kControlFolder = "control";

enum class Verb { Dump, Stacks, Actuators, Enable, Disable, Set, Stop };

constexpr auto words(Verb /*unused*/) {
    return std::to_array<std::string_view>(
        {"dump", "stacks", "actuators", "enable", "disable", "set", "stop"});
}

struct Setting {
    std::string actuator;
    double value = 0;
};

struct Request {
    std::string run = {};    ///< With the number, it keeps a file from being obeyed elsewhere.
    std::int64_t number = 0; ///< From 0, with no gaps.
    Verb verb = Verb::Dump;
    std::string origin = {}; ///< Who asks, as in "ctl".
    Nanoseconds issued_unix = 0;
    Nanoseconds patience = 0;      ///< How long the asker waits for the answers.
    std::vector<Range> ranks = {}; ///< Empty for all.
    std::vector<std::string> patterns = {};
    bool trace = false; ///< The trace is switched, and not only the regions of `patterns`.
    std::vector<Setting> settings = {};

    /// Whether it takes a Decision, so that it holds on all of its ranks or on none.
    [[nodiscard]] bool needs_decision() const { return verb == Verb::Set || verb == Verb::Stop; }
    [[nodiscard]] bool is_for(Rank rank) const { return Selection{{}, {}, ranks}.has_rank(rank); }
};

/// Where a thread is.
struct Stack {
    std::int32_t thread = 0;
    Nanoseconds quiet = 0; ///< Since its latest event.
    std::string file = {}; ///< Of the innermost region that has one.
    std::int32_t line = 0;
    std::vector<std::string> path = {};
};

struct Actuator {
    std::string name;
    double value = 0;
    double least = 0;
    double greatest = 0;
};

/// That of one process.
struct Answer {
    ProcessKey key;
    /// The interval that it is in. A setting can come into force at the end of that, or later.
    std::int64_t interval = 0;
    std::int64_t regions = 0; ///< That the patterns match so far.
    std::string refusal = {};
    std::string remark = {};
    std::vector<Stack> stacks = {};
    std::vector<Actuator> actuators = {};
    /// It refuses only for want of the actuator, as a rank's helper process may.
    bool is_bystander = false;
};

/// That of one collector.
struct Reply {
    std::int64_t number = 0;
    std::string collector = {};
    Rank ranks = 0;           ///< In the whole job, as far as the node knows.
    std::string refusal = {}; ///< Of the request as a whole.
    std::vector<Answer> answers = {};

    /// As that of a node which has none of the ranks.
    [[nodiscard]] bool is_empty() const { return refusal.empty() && answers.empty(); }
};

/// Whoever links its file first has decided, for all nodes.
struct Decision {
    std::int64_t number = 0;
    std::optional<std::int64_t> interval = {}; ///< At whose end the change is made, if it is.
    std::string reason = {};                   ///< Why it is not.
};

std::string request_file_name(std::int64_t number);
std::string reply_file_name(std::int64_t number, const std::string& collector);
std::string decision_file_name(std::int64_t number);

std::string encode(const Request& request);
std::string encode(const Reply& reply);
std::string encode(const Decision& decision);

// These give nothing for a text that has not been written to its end, and throw an Error for one
// that makes no sense. They pass over lines that they do not know.
std::optional<Request> decode_request(std::string_view text);
std::optional<Reply> decode_reply(std::string_view text);
std::optional<Decision> decode_decision(std::string_view text);

/// As it would be typed after `stepprof ctl RUN`.
std::string describe(const Request& request);

} // namespace stepprof::model
