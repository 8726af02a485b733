#pragma once

#include "analysis/diagnosis/case.hpp"

namespace stepprof::diagnosis {

/// The fault of a hypothesis which says only that something is wrong.
inline constexpr std::string_view kUnspecified = "unspecified";

/// That a component has a fault.
struct Hypothesis {
    enum class Status { Open, Holds, Fails, Untested };

    /// The axes along which a fault is narrowed once its code is known, in their order.
    enum class Axis { Code, Workers, Steps, Object };

    int number = 0;
    std::string fault;
    Component component;
    const Detector* detector = nullptr; ///< Null while the fault is unspecified.
    bool is_key = false;

    Status status = Status::Open;
    /// What it has been tested on, or has to be. Without one, it takes all that is known by then.
    std::shared_ptr<const Case> evidence = {};
    Time cost = 0;
    Axis narrowed = Axis::Code;
    bool parts_are_tested = false;
    bool is_refined = false; ///< Narrower hypotheses stand in its place.

    std::map<Experiment::Kind, Experiment*> experiments = {}; ///< Those that it is part of.
    std::optional<Sensitivity> sensitivity = {};

    [[nodiscard]] bool holds() const { return status == Status::Holds; }
    [[nodiscard]] std::string label() const { return "h" + std::to_string(number); }

    /// As in "fault=late-sender, component=pack, ranks=2".
    [[nodiscard]] std::string description() const;
};

} // namespace stepprof::diagnosis
