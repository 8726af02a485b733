#include "utils/cli/trace_options.hpp"

#include "analysis/render/traces.hpp"
#include "utils/base/filter.hpp"
#include "utils/cli/console.hpp"

namespace stepprof::cli {

void TraceOptions::declare(Arguments& arguments) {
    arguments.option("--window", "A:B",
                     "Only this time since the run began, as in 10s:2min; it applies to the trace",
                     [this](const auto& word) {
                         Filter filter;
                         filter.add("window", word);
                         window_ = filter.window();
                     });
    arguments.flag("--compensate",
                   "Take the cost of recording out of the times; it applies to the trace",
                   compensate_);
}

trace::Trace TraceOptions::open(const std::string& path, const Selection& selection,
                                const Input& input) const {
    return {analysis::Run::open(path, input.on_damage(), crew()),
            {selection, window_, compensate_},
            input.on_damage()};
}

void tell_of_gaps(const std::string& path, const trace::Trace& trace,
                  const trace::Summary& summary) {
    const std::string subject = path + ": ";
    if (trace.is_running()) {
        tell(subject + "it is still running; this is its trace so far");
    }
    for (const std::string& warning : render::trace_warnings(summary)) {
        tell(subject + warning);
    }
}

} // namespace stepprof::cli
