#include "analysis/diagnosis/hypothesis.hpp"

#include "analysis/diagnosis/wording.hpp"
#include "utils/base/text.hpp"

namespace stepprof::diagnosis {

std::string Hypothesis::description() const {
    std::string text = "fault=" + printable(fault) + ", component=";
    text += component.without.empty() ? "" : "the rest of ";
    text += component.path.empty() ? "the program" : short_name(component.path.back());
    text += component.ranks.empty() ? "" : ", ranks=" + short_list(component.ranks);
    text += component.threads.empty() ? "" : ", threads=" + short_list(component.threads);
    text += component.phase ? ", phase=" + short_name(*component.phase) : "";
    text += component.steps ? ", steps=" + format_steps(*component.steps) : "";
    text += component.object ? ", object=" + short_name(component.object->path.back()) : "";
    return text;
}

} // namespace stepprof::diagnosis
