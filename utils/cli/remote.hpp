#pragma once

#include "analysis/run/actions.hpp"
#include "analysis/run/listing.hpp"

namespace stepprof::cli {

inline constexpr Nanoseconds kDefaultPatience = 10 * kSecond;

/// Asks things of a live run, through its directory.
class Remote {
public:
    /// `origin` is recorded with each request.
    Remote(std::filesystem::path run, std::string origin, Nanoseconds patience = kDefaultPatience)
        : run_{std::move(run)}, origin_{std::move(origin)}, patience_{patience} {}

    /// Returns when every node has answered, or patience has run out. A change of actuators is made
    /// only if all its ranks take it. Throws an Error if the run is not live, or is someone else's.
    analysis::Action ask(model::Request request);

    /// For whoever follows the run, and so may find it over at any moment. Gives nothing then.
    /// A collector that has died is no end: its successor is waited for, once and with the same
    /// patience, and without one its node is silent.
    std::optional<analysis::Action> ask_if_live(const model::Request& request);

private:
    [[nodiscard]] analysis::Listing live_listing() const;
    std::optional<analysis::Action> ask_once(const model::Request& request);
    /// Returns whether there were any to wait for, and all have come.
    bool wait_for_new_collectors(const model::Request& request);

    std::filesystem::path run_;
    std::string origin_;
    Nanoseconds patience_;
    std::int64_t next_number_ = 0;   ///< No lower one is free.
    std::set<std::string> given_up_; ///< Dead collectors that have been waited for in vain.
};

/// "NAME=VALUE". Throws an Error for anything else.
model::Setting parse_setting(const std::string& text);

} // namespace stepprof::cli
