#pragma once

// Each result as JSON and CSV. Scripts rely on these names; docs/commands.md lists them.

#include "analysis/compare/changes.hpp"
#include "analysis/compare/diff.hpp"
#include "analysis/compare/efficiency.hpp"
#include "analysis/compare/speedup.hpp"
#include "analysis/query/metric.hpp"
#include "analysis/query/profile_builder.hpp"
#include "analysis/query/traffic.hpp"
#include "analysis/render/counter_list.hpp"
#include "analysis/render/document.hpp"
#include "analysis/run/follower.hpp"

namespace stepprof::render {

Document report_document(const analysis::Profile& profile,
                         std::span<const analysis::Metric> metrics = {},
                         const std::vector<std::string>& warnings = {});
Document watch_document(const analysis::Period& period, const analysis::Profile& profile);
Document info_document(const analysis::Overview& overview);
Document diff_document(const analysis::Diff& diff);
Document speedup_document(const analysis::Speedup& speedup);
Document efficiency_document(const analysis::Efficiency& efficiency);
Document changes_document(const analysis::Changes& changes);
Document comm_document(const analysis::Traffic& traffic);
Document counters_document(const CounterList& list);

} // namespace stepprof::render
