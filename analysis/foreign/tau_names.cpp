#include "analysis/foreign/tau_names.hpp"

#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

namespace stepprof::foreign {
namespace {

constexpr auto kNowhere = std::string_view::npos;

/// A name cannot be empty in TAU's tools, and none of ours holds a null.
constexpr std::string_view kEmptyName = "%00";

constexpr std::string_view kThrottled = "[THROTTLED]";

std::string_view unmarked(std::string_view frame) {
    frame = trimmed(frame);
    return frame.ends_with(kThrottled) ? trimmed(frame.substr(0, frame.size() - kThrottled.size()))
                                       : frame;
}

std::vector<std::string_view> frames_in(std::string_view name) {
    constexpr std::string_view arrow = " => ";
    std::vector<std::string_view> frames;
    for (std::size_t end = 0; (end = name.find(arrow)) != kNowhere;) {
        frames.push_back(unmarked(name.substr(0, end)));
        name.remove_prefix(end + arrow.size());
    }
    frames.push_back(unmarked(name));
    return frames;
}

bool repeats_other_rows(std::string_view frame) {
    const bool by_parameter = frame.ends_with("> ]") && frame.find(" [ <") != kNowhere;
    return by_parameter || frame.starts_with("[SAMPLE]") || frame.starts_with("[CONTEXT]") ||
           frame.starts_with("[UNWIND]") || frame.starts_with("[SUMMARY]") ||
           frame.starts_with("[CALLSITE]");
}

model::Path region_in(std::string_view frame) {
    model::Path region;
    const std::size_t location = frame.rfind("[{");
    if (location != kNowhere && location > 0 && frame.ends_with("}]")) {
        const std::string_view place = frame.substr(location + 2);
        const std::size_t file_end = place.find('}');
        region.file = place.substr(0, file_end);
        if (const std::size_t line = place.find('{', file_end); line != kNowhere) {
            std::from_chars(place.begin() + line + 1, place.end(), region.line);
        }
        frame = trimmed(frame.substr(0, location));
    }
    region.name = frame;
    return region;
}

/// "MPI_Send() C" is MPI_Send.
std::string plain_routine(const std::string& name) {
    const std::size_t brackets = name.find("()");
    const bool routine = name.starts_with("MPI_") && brackets != kNowhere &&
                         (name.substr(brackets) == "()" || name.substr(brackets) == "() C");
    return routine ? name.substr(0, brackets) : name;
}

} // namespace

TauNames::TauNames(const std::map<std::string, std::size_t>& names, bool escaped)
    : frames_(names.size()) {
    std::map<std::string_view, std::size_t> positions;
    for (const auto& [name, position] : names) {
        const std::vector<std::string_view> frames = frames_in(name);
        throttled_ |= name.ends_with(kThrottled);
        if (std::none_of(frames.begin(), frames.end(), repeats_other_rows)) {
            for (const std::string_view frame : frames) {
                frames_[position].push_back(
                    positions.try_emplace(frame, positions.size()).first->second);
            }
        }
    }
    std::map<std::string, int> namesakes;
    for (const auto& [frame, position] : positions) {
        ++namesakes[region_in(frame).name];
    }
    regions_.resize(positions.size());
    for (const auto& [frame, position] : positions) {
        model::Path region = region_in(frame);
        if (escaped) {
            region.name = unescape_tau_name(region.name);
            region.file = unescape_tau_name(region.file);
        } else {
            // Loops and static functions may be told apart only by where they are.
            region.name =
                namesakes[region.name] > 1 ? std::string{frame} : plain_routine(region.name);
        }
        if (!escaped || frame != kTauOutside) {
            regions_[position] = std::move(region);
        }
    }
}

bool TauNames::has_call_paths() const {
    return std::any_of(frames_.begin(), frames_.end(),
                       [](const Frames& frames) { return frames.size() > 1; });
}

bool TauNames::has_repeats() const {
    return std::find(frames_.begin(), frames_.end(), Frames{}) != frames_.end();
}

std::string escape_tau_name(std::string_view name) {
    const bool harmless = printable(name) == name;
    std::string text;
    for (std::size_t i = 0; i < name.size(); ++i) {
        const auto byte = static_cast<unsigned char>(name[i]);
        const std::string_view rest = name.substr(i);
        const bool at_an_end = i == 0 || rest.size() == 1;
        if (byte < ' ' || (byte > '~' && !harmless) || byte == '%' || byte == '"' ||
            rest.starts_with("=>") || rest.starts_with("[{") || rest.starts_with("[ <") ||
            rest == kThrottled || (byte == '[' && i == 0) || (byte == ' ' && at_an_end)) {
            text += fmt::format("%{:02X}", byte);
        } else {
            text += name[i];
        }
    }
    return text.empty() ? std::string{kEmptyName} : text;
}

std::string unescape_tau_name(std::string_view name) {
    std::string text;
    for (std::size_t i = 0; i < name.size(); ++i) {
        unsigned byte = 0;
        const std::string_view digits = name.substr(i + 1, 2);
        if (name[i] != '%' || digits.size() < 2 ||
            std::from_chars(digits.begin(), digits.end(), byte, 16).ptr != digits.end()) {
            text += name[i];
            continue;
        }
        text.append(byte != 0 ? 1 : 0, static_cast<char>(byte));
        i += digits.size();
    }
    return text;
}

} // namespace stepprof::foreign
