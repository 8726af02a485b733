#include "dump/model/control.hpp"

#include "dump/model/word_lines.hpp"
#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

namespace stepprof::model {
namespace {

std::int64_t next_figure(WordLine& line) {
    const std::int64_t number = line.integer();
    if (!is_figure(number)) {
        throw Error{fmt::format("{} is out of range", number)};
    }
    return number;
}

/// `take` gets each line after the first, which has to be the `kind` and the record's number.
template <class Record>
std::optional<Record> decode_record(std::string_view text, std::string_view kind,
                                    void (*take)(Record&, WordLine&)) {
    auto lines = word_lines(text);
    if (!lines) {
        return std::nullopt;
    }
    if (!lines->front().is(kind)) {
        throw Error{fmt::format("it is no {}", kind)};
    }
    Record record;
    record.number = next_figure(lines->front());
    for (std::size_t i = 1; i < lines->size(); ++i) {
        take(record, (*lines)[i]);
    }
    return record;
}

void take_request_line(Request& request, WordLine& line) {
    if (line.is("run")) {
        request.run = line.text();
    } else if (line.is("action")) {
        const std::string word = line.text();
        const auto verb = from_word<Verb>(word);
        if (!verb) {
            throw Error{"the action " + quote(word) + " is not known"};
        }
        request.verb = *verb;
    } else if (line.is("issued")) {
        request.issued_unix = line.integer();
        request.origin = line.text();
    } else if (line.is("patience")) {
        request.patience = next_figure(line);
    } else if (line.is("ranks")) {
        request.ranks.push_back({line.integer(), line.integer()});
    } else if (line.is("pattern")) {
        request.patterns.push_back(line.text());
    } else if (line.is("trace")) {
        request.trace = true;
    } else if (line.is("setting")) {
        request.settings.push_back({line.text(), line.real()});
    }
}

void take_reply_line(Reply& reply, WordLine& line) {
    if (line.is("collector")) {
        reply.collector = line.text();
        reply.ranks = std::min(line.count(), kMaxRanks);
    } else if (line.is("process")) {
        reply.answers.push_back(
            {{line.count(), line.count()}, next_figure(line), next_figure(line)});
    } else if (line.is("refusal")) {
        (reply.answers.empty() ? reply.refusal : reply.answers.back().refusal) = line.text();
    } else if (reply.answers.empty()) {
        return;
    } else if (line.is("remark")) {
        reply.answers.back().remark = line.text();
    } else if (line.is("bystander")) {
        reply.answers.back().is_bystander = true;
    } else if (line.is("stack")) {
        reply.answers.back().stacks.push_back(
            {line.count(), next_figure(line), line.text(), line.count(), line.rest()});
    } else if (line.is("actuator")) {
        reply.answers.back().actuators.push_back(
            {line.text(), line.real(), line.real(), line.real()});
    }
}

void take_decision_line(Decision& decision, WordLine& line) {
    if (line.is("interval")) {
        decision.interval = next_figure(line);
    } else if (line.is("reason")) {
        decision.reason = line.text();
    }
}

void add_if_given(LineWriter& lines, std::string_view key, const std::string& text) {
    if (!text.empty()) {
        lines.add(key, text);
    }
}

} // namespace

std::string request_file_name(std::int64_t number) {
    return fmt::format("{:06}.request", number);
}

std::string reply_file_name(std::int64_t number, const std::string& collector) {
    return fmt::format("{:06}.reply.{}", number, collector);
}

std::string decision_file_name(std::int64_t number) {
    return fmt::format("{:06}.decision", number);
}

std::string encode(const Request& request) {
    LineWriter lines;
    lines.add("request", request.number);
    lines.add("run", request.run);
    lines.add("action", word_for(request.verb));
    lines.add("issued", request.issued_unix, request.origin);
    lines.add("patience", request.patience);
    for (const auto& [first, last] : request.ranks) {
        lines.add("ranks", first, last);
    }
    for (const std::string& pattern : request.patterns) {
        lines.add("pattern", pattern);
    }
    if (request.trace) {
        lines.add("trace");
    }
    for (const auto& [actuator, value] : request.settings) {
        lines.add("setting", actuator, value);
    }
    return lines.finish();
}

std::string encode(const Reply& reply) {
    LineWriter lines;
    lines.add("reply", reply.number);
    lines.add("collector", reply.collector, reply.ranks);
    add_if_given(lines, "refusal", reply.refusal);
    for (const Answer& answer : reply.answers) {
        lines.add("process", answer.key.rank, answer.key.process, answer.interval, answer.regions);
        add_if_given(lines, "refusal", answer.refusal);
        add_if_given(lines, "remark", answer.remark);
        if (answer.is_bystander) {
            lines.add("bystander");
        }
        for (const auto& [thread, quiet, file, line, path] : answer.stacks) {
            lines.add("stack", thread, quiet, file, line, path);
        }
        for (const auto& [name, value, least, greatest] : answer.actuators) {
            lines.add("actuator", name, value, least, greatest);
        }
    }
    return lines.finish();
}

std::string encode(const Decision& decision) {
    LineWriter lines;
    lines.add("decision", decision.number);
    if (decision.interval) {
        lines.add("interval", *decision.interval);
    }
    add_if_given(lines, "reason", decision.reason);
    return lines.finish();
}

std::optional<Request> decode_request(std::string_view text) {
    return decode_record(text, "request", take_request_line);
}

std::optional<Reply> decode_reply(std::string_view text) {
    return decode_record(text, "reply", take_reply_line);
}

std::optional<Decision> decode_decision(std::string_view text) {
    return decode_record(text, "decision", take_decision_line);
}

std::string describe(const Request& request) {
    std::vector<std::string> typed{std::string{word_for(request.verb)}};
    typed.insert(typed.end(), request.patterns.begin(), request.patterns.end());
    for (const auto& [actuator, value] : request.settings) {
        typed.push_back(fmt::format("{}={}", actuator, value));
    }
    const std::string ranks = format_selection({{}, {}, request.ranks});
    return shell_command(typed) + (request.trace ? " --trace" : "") +
           (ranks.empty() ? "" : " " + ranks);
}

} // namespace stepprof::model
