#pragma once

#include "analysis/trace/merge.hpp"
#include "utils/cli/input.hpp"

namespace stepprof::cli {

/// --window and --compensate
class TraceOptions {
public:
    void declare(Arguments& arguments);

    [[nodiscard]] bool were_given() const { return window_ != Range{} || compensate_; }

    [[nodiscard]] const Range& window() const { return window_; }
    [[nodiscard]] bool compensate() const { return compensate_; }

    /// Throws an Error if the run has no trace, or nothing of it is selected.
    [[nodiscard]] trace::Trace open(const std::string& path, const Selection& selection,
                                    const Input& input) const;

private:
    Range window_;
    bool compensate_ = false;
};

/// Says what a merge has found the trace to lack.
void tell_of_gaps(const std::string& path, const trace::Trace& trace,
                  const trace::Summary& summary);

} // namespace stepprof::cli
