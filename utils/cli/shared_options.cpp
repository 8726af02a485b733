#include "utils/cli/shared_options.hpp"

#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::cli {

void declare_choice(Arguments& arguments, const std::string& name,
                    const std::vector<std::string>& choices, const std::string& help,
                    const std::function<void(std::size_t)>& store) {
    arguments.option(name, joined(choices, "|"), help,
                     [choices, store](const auto& word) { store(choose(word, choices)); });
}

void declare_flat(Arguments& arguments, bool& flat) {
    arguments.flag("--flat", "Take each region as one, wherever it is called from", flat);
}

void declare_by_phase(Arguments& arguments, bool& by_phase) {
    declare_choice(arguments, "--by", {"phase"}, "What to keep apart; nothing by default",
                   [&by_phase](std::size_t /*choice*/) { by_phase = true; });
}

void declare_labels(Arguments& arguments, Selection& selection) {
    arguments.option("--phase", "PHASE", "Only the intervals of this phase",
                     [&](const auto& word) { selection.phase = word; });
    arguments.option("--steps", "A:B", "Only the intervals of these steps; both ends are included",
                     [&](const auto& word) { selection.steps = parse_steps(word); });
}

void declare_ranks(Arguments& arguments, std::vector<Range>& ranks) {
    arguments.option("--ranks", "LIST", "Only these ranks, as in 0,4-7",
                     [&ranks](const auto& word) { ranks = parse_ranks(word); });
}

void declare_selection(Arguments& arguments, Selection& selection) {
    declare_labels(arguments, selection);
    declare_ranks(arguments, selection.ranks);
}

void declare_work(Arguments& arguments, std::optional<std::string>& work) {
    arguments.option("--work", "NAME",
                     "The value that declares work; by default one called flops or work",
                     [&work](const auto& word) { work = word; });
}

double parse_tolerance(const std::string& word) {
    const double tolerance = parse_percent(word);
    if (tolerance < 0.001 || tolerance > 100) {
        throw Error{quote(word) + " is not from 0.1% to 10000%"};
    }
    return tolerance;
}

std::size_t choose(const std::string& word, const std::vector<std::string>& choices) {
    const auto choice = std::find(choices.begin(), choices.end(), word);
    if (choice == choices.end()) {
        throw Error{quote(word) + " is not one of: " + joined(choices, ", ")};
    }
    return static_cast<std::size_t>(choice - choices.begin());
}

} // namespace stepprof::cli
