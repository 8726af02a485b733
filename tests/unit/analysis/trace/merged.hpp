#pragma once

#include "analysis/trace/merge.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/scripted_trace.hpp"
#include "utils/base/text.hpp"

namespace stepprof::test {

/// All that a merge gives.
struct Merged {
    explicit Merged(const trace::Trace& trace)
        : paths{trace.paths()}, summary{merge(trace, [this](const auto& event, const auto& links) {
              events.emplace_back(event, links);
          })} {}

    /// As in "0[ 0+a 5> 9-a 9]", with a ~ before a ghost.
    [[nodiscard]] std::string of(trace::ThreadId thread) const {
        constexpr std::string_view signs = "+-><*()[]|";
        std::vector<std::string> words;
        for (const auto& [event, links] : events) {
            if (event.thread == thread) {
                words.push_back(std::to_string(event.time) + (event.ghost ? "~" : "") +
                                signs.at(static_cast<std::size_t>(event.kind)) +
                                (event.kind <= trace::Event::Kind::Exit
                                     ? trace::item(paths, event.path).name
                                     : ""));
            }
        }
        return joined(words, " ");
    }

    std::vector<model::Path> paths;
    std::vector<std::pair<trace::Event, trace::Links>> events;
    trace::Summary summary;
};

} // namespace stepprof::test
