#pragma once

// Which steps a collector's interval files hold, so that a reader need not open them to find out.

#include "dump/model/snapshot.hpp"
#include "utils/base/selection.hpp"

#include <map>
#include <vector>

namespace stepprof::model {

/// Every dump that ended one of `intervals` gave one of `steps`.
struct StepSpan {
    Range intervals;
    Range steps;
};

/// Keeps a bounded number of spans: whenever there are too many, neighbours are joined.
class StepSpans {
public:
    void add(const Snapshot& snapshot);

    /// In order. There are none once intervals have been merged, since a reader could then not tell
    /// which files are missing.
    [[nodiscard]] std::vector<StepSpan> all() const;

private:
    std::map<std::int64_t, StepSpan> spans_; ///< By interval, divided by the width.
    std::int64_t width_ = 1;
    bool has_merged_ = false;
};

} // namespace stepprof::model
