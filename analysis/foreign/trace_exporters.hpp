#pragma once

// Traces in other tools' formats. Each is written as it is merged.

#include "analysis/trace/merge.hpp"

namespace stepprof::foreign {

/// The JSON Trace Event Format, which Perfetto opens.
trace::Summary write_perfetto(const trace::Trace& trace,
                              const std::function<void(std::string_view text)>& write);

/// Throws an Error that says how to get it if this build has no libotf2.
void require_otf2();

/// An archive whose anchor file is traces.otf2 in `directory`, which is empty or new.
trace::Summary write_otf2(const trace::Trace& trace, const std::filesystem::path& directory);

/// As in "rank 3", or for a fork "rank 3 process 1".
inline std::string process_name(const model::ProcessKey& key) {
    return "rank " + std::to_string(key.rank) +
           (key.process > 0 ? " process " + std::to_string(key.process) : "");
}

/// What has to be added to a trace's times, since neither format has negative ones.
inline Nanoseconds shift_of(const trace::Trace& trace) {
    return std::max<Nanoseconds>(-trace.begin(), 0);
}

} // namespace stepprof::foreign
