#include "analysis/run/actions.hpp"

#include "analysis/run/run_file.hpp"
#include "analysis/run/snapshot_reader.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace stepprof::analysis {
namespace {

using RanksByText = std::map<std::string, std::set<Rank>>;

void add_sentences(std::vector<std::string>& sentences, const RanksByText& texts) {
    for (const auto& [text, ranks] : texts) {
        sentences.push_back(describe_ranks(ranks) + ": " + printable(text));
    }
}

template <class Record>
Record whole_record(std::optional<Record> record) {
    if (!record) {
        throw Error{"it has been cut short"};
    }
    return std::move(*record);
}

} // namespace

std::set<Rank> Action::obeying_ranks() const {
    std::set<Rank> ranks;
    for (const model::Reply& reply : replies) {
        for (const model::Answer& answer : reply.answers) {
            if (answer.refusal.empty()) {
                ranks.insert(answer.key.rank);
            }
        }
    }
    return ranks;
}

std::vector<std::string> Action::problems() const {
    const std::set<Rank> obeying = obeying_ranks();
    std::vector<std::string> sentences;
    RanksByText refusals;
    for (const model::Reply& reply : replies) {
        if (!reply.refusal.empty()) {
            sentences.push_back(printable(reply.collector + " refuses: " + reply.refusal));
        }
        for (const model::Answer& answer : reply.answers) {
            if (!answer.refusal.empty() &&
                (!answer.is_bystander || !obeying.contains(answer.key.rank))) {
                refusals[answer.refusal].insert(answer.key.rank);
            }
        }
    }
    add_sentences(sentences, refusals);
    if (!silent_nodes.empty()) {
        sentences.push_back(elided(printable(joined(silent_nodes, ", ")), 400) +
                            (silent_nodes.size() == 1 ? " is silent" : " are silent"));
    }
    if (!missing_ranks.empty()) {
        sentences.push_back("there is no answer from " +
                            describe_ranks({missing_ranks.begin(), missing_ranks.end()}));
    }
    if (sentences.empty() && obeying.empty()) {
        sentences.emplace_back("no live process has answered");
    }
    return sentences;
}

std::vector<std::string> Action::remarks() const {
    RanksByText texts;
    for (const model::Reply& reply : replies) {
        for (const model::Answer& answer : reply.answers) {
            if (!answer.remark.empty()) {
                texts[answer.remark].insert(answer.key.rank);
            }
        }
    }
    std::vector<std::string> sentences;
    add_sentences(sentences, texts);
    return sentences;
}

std::string Action::outcome() const {
    const std::set<Rank> ranks = obeying_ranks();
    if (request.needs_decision() && !is_done() && (decision || !ranks.empty())) {
        return decision ? "not done: " + printable(decision->reason) : "not decided";
    }
    if (ranks.empty()) {
        return "not done: " + problems().front();
    }
    return decision ? fmt::format("due on {} at the dump that ends interval {}",
                                  describe_ranks(ranks), decision->interval.value_or(0))
                    : "done on " + describe_ranks(ranks);
}

std::vector<Action> read_actions(const std::filesystem::path& run,
                                 std::vector<std::string>& warnings) {
    std::map<std::int64_t, Action> by_number;
    std::set<std::int64_t> asked;
    const auto take = [&](const RunFile& file) {
        const std::vector<std::string> parts = split(file.path.filename().string(), '.');
        const auto number = to_integer(parts.front());
        const std::string text = number && parts.size() > 1 ? file.contents() : "";
        if (!number || text.empty()) {
            return;
        }
        if (parts[1] == "request") {
            by_number[*number].request = whole_record(model::decode_request(text));
            asked.insert(*number);
        } else if (parts[1] == "reply") {
            by_number[*number].replies.push_back(whole_record(model::decode_reply(text)));
        } else if (parts[1] == "decision") {
            by_number[*number].decision = whole_record(model::decode_decision(text));
        }
    };
    std::vector<RunFile> files;
    try {
        files = list_folder(run, model::kControlFolder).value_or(files);
    } catch (const Error& error) {
        warnings.emplace_back(error.what());
    }
    for (const RunFile& file : files) {
        try {
            take(file);
        } catch (const Error& error) {
            warnings.push_back(file.path.string() + ": " + error.what());
        }
    }
    std::vector<Action> actions;
    actions.reserve(asked.size());
    for (const std::int64_t number : asked) {
        std::erase_if(by_number[number].replies, std::mem_fn(&model::Reply::is_empty));
        actions.push_back(std::move(by_number[number]));
    }
    return actions;
}

} // namespace stepprof::analysis
