#pragma once

// From the bytes of other tools' files. Each throws an Error that says what is wrong with them.

#include "analysis/foreign/tau_profile.hpp"

namespace stepprof::foreign {

/// Adds a thread's text file for one metric. An old file names none, and then has `metric`. The
/// profile is left as it was if the file is bad.
void add_tau_text(TauProfile& profile, const model::ThreadKey& thread, std::string_view text,
                  const std::string& metric);

/// ParaProf's .ppk, with or without its gzip layer.
TauProfile parse_tau_packed(std::string_view bytes);

/// Caliper's json-split or json.
model::Snapshot parse_caliper(std::string_view text);

} // namespace stepprof::foreign
