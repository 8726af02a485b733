// A file has a count of rows, a heading with the metadata, the timers' rows, a count of aggregates,
// and then perhaps a count of user events, a heading and their rows.

#include "analysis/foreign/import_builder.hpp"
#include "analysis/foreign/parsers.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>

namespace stepprof::foreign {
namespace {

/// The five numbers of a timer or an event.
struct TextRow {
    std::string name;
    std::array<long double, 5> numbers{};
};

std::string without_entities(std::string_view text) {
    constexpr std::array<std::pair<std::string_view, char>, 6> entities{{{"&amp;", '&'},
                                                                         {"&lt;", '<'},
                                                                         {"&gt;", '>'},
                                                                         {"&quot;", '"'},
                                                                         {"&apos;", '\''},
                                                                         {"&#xa;", '\n'}}};
    std::string plain;
    while (!text.empty()) {
        const auto* entity =
            std::find_if(entities.begin(), entities.end(),
                         [text](const auto& row) { return text.starts_with(row.first); });
        plain += entity != entities.end() ? entity->second : text.front();
        text.remove_prefix(entity != entities.end() ? entity->first.size() : 1);
    }
    return plain;
}

/// TAU's XML is not always well formed, and only this one pattern of it is needed.
std::map<std::string, std::string> metadata_in(std::string_view heading) {
    const auto next = [&heading](std::string_view open, std::string_view close) {
        const std::size_t begin = std::min(heading.find(open), heading.size());
        const std::size_t end = heading.find(close, begin);
        if (end == std::string_view::npos) {
            return std::optional<std::string>{};
        }
        const std::string_view text = heading.substr(begin, end - begin).substr(open.size());
        heading.remove_prefix(end);
        return std::optional{without_entities(text)};
    };
    std::map<std::string, std::string> metadata;
    while (const auto name = next("<name>", "</name>")) {
        metadata[*name] = next("<value>", "</value>").value_or("");
    }
    return metadata;
}

class TextFile {
public:
    explicit TextFile(std::string_view text) : rest_{text} {
        if (constexpr std::string_view mark = "\xEF\xBB\xBF"; rest_.starts_with(mark)) {
            rest_.remove_prefix(mark.size());
        }
        read_timers();
        read_events();
    }

    std::string metric;
    std::map<std::string, std::string> metadata;
    std::vector<TextRow> timers;
    std::vector<TextRow> events;

private:
    [[noreturn]] void fail(std::string_view fault) const {
        throw Error{fmt::format("line {}: {}{}", number_, fault,
                                trimmed(rest_).empty() ? "; the file may be cut short" : "")};
    }

    /// The next line that is not blank.
    std::string_view line(std::string_view wanted) {
        while (!rest_.empty()) {
            const std::string_view text = rest_.substr(0, rest_.find('\n'));
            rest_.remove_prefix(std::min(rest_.size(), text.size() + 1));
            ++number_;
            if (!trimmed(text).empty()) {
                return trimmed(text);
            }
        }
        throw Error{number_ == 0 ? "it is empty"
                                 : fmt::format("it is cut short: it ends before {}", wanted)};
    }

    /// A count, and what follows the word after it.
    std::pair<std::int64_t, std::string_view> count_of(std::string_view word) {
        const std::string_view text = line("its " + std::string{word});
        const std::size_t gap = std::min(text.find_first_of(" \t"), text.size());
        const auto count = to_integer(text.substr(0, gap));
        const std::string_view rest = trimmed(text.substr(gap));
        if (!count || *count < 0 || !rest.starts_with(word)) {
            fail(fmt::format("{} is not a count of {}", quote(text), word));
        }
        return {*count, rest.substr(word.size())};
    }

    std::string_view heading() {
        const std::string_view text = line("a heading");
        if (!text.starts_with('#')) {
            fail("a heading is missing");
        }
        return text;
    }

    /// A name may hold anything, so the row is read from the right.
    [[nodiscard]] TextRow row(std::string_view text) const {
        if (const std::size_t group = text.rfind("GROUP=\"");
            group != std::string_view::npos && text.ends_with('"')) {
            text = text.substr(0, group);
        }
        const std::size_t close = text.rfind('"');
        if (!text.starts_with('"') || close == 0) {
            fail("a row needs a name in quotes");
        }
        TextRow result{std::string{trimmed(text.substr(1, close - 1))}};
        text.remove_prefix(close + 1);
        for (long double& number : result.numbers) {
            text = trimmed(text);
            const std::string_view word = text.substr(0, text.find_first_of(" \t"));
            const auto [stop, error] = std::from_chars(word.begin(), word.end(), number);
            if (error != std::errc{} || stop != word.end()) {
                fail(word.empty() ? "a row needs five numbers" : quote(word) + " is not a number");
            }
            text.remove_prefix(word.size());
        }
        if (!trimmed(text).empty()) {
            fail("a row has more than five numbers");
        }
        return result;
    }

    void read_timers() {
        constexpr std::string_view multi = "_MULTI_";
        const auto [count, suffix] = count_of("templated_functions");
        metric = suffix.starts_with(multi) ? suffix.substr(multi.size()) : "";
        metadata = metadata_in(heading());
        if (const auto name = metadata.find("Metric Name"); name != metadata.end()) {
            metric = name->second;
        }
        while (std::ssize(timers) < count) {
            timers.push_back(row(line(fmt::format("row {} of {}", timers.size() + 1, count))));
        }
        for (auto left = count_of("aggregates").first; left > 0; --left) {
            line("its aggregates");
        }
    }

    void read_events() {
        if (trimmed(rest_).empty()) {
            return;
        }
        const std::int64_t count = count_of("userevents").first;
        if (count > 0 || !trimmed(rest_).empty()) {
            heading();
        }
        while (std::ssize(events) < count) {
            events.push_back(row(line(fmt::format("event {} of {}", events.size() + 1, count))));
        }
        if (!trimmed(rest_).empty()) {
            throw Error{fmt::format("it goes on after its last event, on line {}", number_)};
        }
    }

    std::string_view rest_;
    std::size_t number_ = 0;
};

} // namespace

void add_tau_text(TauProfile& profile, const model::ThreadKey& thread, std::string_view text,
                  const std::string& metric) {
    TextFile file{text};
    const std::size_t position = profile.metric(file.metric.empty() ? metric : file.metric);
    const auto known = profile.threads.find(thread);
    TauProfile::Thread added =
        known != profile.threads.end() ? known->second : TauProfile::Thread{};
    for (const auto& [name, numbers] : file.timers) {
        profile.add(added, name, position, numbers[0], numbers[1], numbers[2], numbers[3]);
    }
    for (const auto& [name, numbers] : file.events) {
        if (numbers[0] > 0) {
            added.events[name] =
                tau_event(name, numbers[0], static_cast<double>(numbers[1]),
                          static_cast<double>(numbers[2]), static_cast<double>(numbers[3]));
        }
    }
    added.metadata.merge(file.metadata);
    profile.threads[thread] = std::move(added);
}

} // namespace stepprof::foreign
