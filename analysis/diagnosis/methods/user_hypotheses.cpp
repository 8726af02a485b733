// The user's own faults, as conditions on a region's figures on one rank.

#include "analysis/diagnosis/catalogue.hpp"
#include "analysis/diagnosis/region_pattern.hpp"
#include "analysis/diagnosis/wording.hpp"
#include "analysis/query/formula.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"
#include "utils/base/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>

namespace stepprof::diagnosis {
namespace {

constexpr double kUnknownFigure = std::numeric_limits<double>::quiet_NaN();
constexpr std::string_view kValuePrefix = "value:";

/// The words of a formula that name counters or user values. A run need not have them.
std::set<std::string> foreign_names(std::string_view text) {
    const auto is_letter = [](char letter, std::string_view word) {
        const bool is_native = word.find("::") != std::string_view::npos;
        return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_' ||
               letter == ':' || (is_native && (letter == '-' || letter == '.' || letter == '='));
    };
    std::set<std::string> names;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = ++end) {
        while (end < text.size() && is_letter(text[end], text.substr(begin, end - begin))) {
            ++end;
        }
        const std::string_view word = text.substr(begin, end - begin);
        if (word.starts_with("PAPI_") || word.find(':') != std::string_view::npos) {
            names.emplace(word);
        }
    }
    return names;
}

/// One region on one rank.
struct Instance {
    const Case& known;
    const analysis::Profile& profile;
    const analysis::Section& section;
    const analysis::Row& row;
    PathId path;
    Time mean; ///< The region's time over all ranks.

    [[nodiscard]] double sent(bool in_bytes) const {
        double sum = 0;
        for (const auto& [key, exchange] : known.totals().exchanges) {
            if (key.second == section.group.rank && known.totals().is_within(key.first, path)) {
                for (const auto& [size, volume] : exchange.messages) {
                    sum += static_cast<double>(in_bytes ? volume.bytes : volume.messages);
                }
            }
        }
        return sum;
    }

    [[nodiscard]] double foreign(const std::string& name) const {
        for (const model::Value& value : section.values) {
            if (name == std::string{kValuePrefix} + value.name && value.count > 0) {
                return value.sum / static_cast<double>(value.count);
            }
        }
        for (std::size_t i = 0; i < profile.counters.size(); ++i) {
            if (const auto& count = row.counters[i]; profile.counters[i] == name && count) {
                return static_cast<double>(count->inclusive);
            }
        }
        return kUnknownFigure;
    }
};

struct Figure {
    std::string_view name;
    double (*of)(const Instance&);
};

constexpr auto kFigures = std::to_array<Figure>({
    {"time", [](const Instance& one) { return ratio(one.row.inclusive, kSecond); }},
    {"self", [](const Instance& one) { return ratio(one.row.exclusive, kSecond); }},
    {"calls",
     [](const Instance& one) {
         return one.profile.measured.calls ? static_cast<double>(one.row.calls) : kUnknownFigure;
     }},
    {"share",
     [](const Instance& one) {
         return static_cast<Time>(one.row.over_ranks.max) / one.known.elapsed();
     }},
    {"imbalance",
     [](const Instance& one) { return static_cast<Time>(one.row.over_ranks.max) / one.mean - 1; }},
    {"messages", [](const Instance& one) { return one.sent(false); }},
    {"bytes", [](const Instance& one) { return one.sent(true); }},
    {"elapsed", [](const Instance& one) { return one.known.elapsed() / kSecond; }},
    {"steps", [](const Instance& one) { return static_cast<double>(one.section.steps); }},
    {"rank", [](const Instance& one) { return static_cast<double>(one.section.group.rank); }},
    {"ranks", [](const Instance& one) { return static_cast<double>(one.known.totals().ranks); }},
});

class UserHypothesis {
public:
    explicit UserHypothesis(const Predicate& predicate)
        : predicate_{predicate}, foreign_{foreign_names(predicate.condition + " " +
                                                        predicate.recoverable.value_or(""))},
          names_{all_names()}, condition_{parse("when", predicate.condition)},
          recoverable_{parse("recoverable", predicate.recoverable.value_or("self"))} {
        if (!condition_.is_condition()) {
            throw Error{"when: it has to compare something, as in \"share > 20%\""};
        }
    }

    [[nodiscard]] std::set<std::string> counters() const {
        std::set<std::string> names = foreign_;
        std::erase_if(names,
                      [](const std::string& name) { return name.starts_with(kValuePrefix); });
        return names;
    }

    /// Without a formula for it, the search goes by the region's own time.
    [[nodiscard]] Account account(const Case& known) const {
        if (gap_without_ranks(known)) {
            return {};
        }
        std::map<PathId, std::map<ThreadKey, double>> paths;
        for_each_true(known, [&](const Instance& one) {
            const Time time = recoverable_.value(figures_of(one)).value_or(0) * kSecond;
            paths[one.path][{{one.section.group.rank, 0}, 0}] =
                std::clamp(time, 1.0, known.elapsed() + 1);
        });
        Account account;
        for (const auto& [path, ranks] : paths) {
            const auto most =
                std::max_element(ranks.begin(), ranks.end(), [](auto& left, auto& right) {
                    return left.second < right.second;
                });
            account.charge({path, {}, false, most->second}, ranks);
        }
        return account;
    }

    void describe(const Suspect& suspect, Finding& finding) const {
        const Totals& totals = suspect.known.totals();
        finding.statement =
            fmt::format("{} holds for {}{}.", quote(predicate_.name), place(totals, suspect.path),
                        totals.ranks > 1 ? " on " + culprits(suspect).words : "");
        finding.evidence.push_back("Its condition is " + printable(predicate_.condition) + " (" +
                                   printable(predicate_.origin) + ").");
        for_each_true(suspect.known, [&](const Instance& one) {
            if (one.path == suspect.path && finding.evidence.size() == 1) {
                std::vector<std::string> figures;
                for (const std::size_t name : condition_.names_used()) {
                    figures.push_back(printable(names_[name]) + " is " +
                                      format_number(figures_of(one)(name)));
                }
                finding.evidence.push_back(fmt::format("On rank {}, {}.", one.section.group.rank,
                                                       joined(figures, ", and ")));
            }
        });
        finding.recoverable = predicate_.recoverable ? finding.recoverable : std::nullopt;
        finding.remedy = "Mending it";
        finding.advice = printable(predicate_.advice);
        finding.command = command_for(suspect, "report", {"--by", "rank"});
    }

    [[nodiscard]] std::optional<Gap> gap(const Case& known) const {
        const analysis::Profile& profile = known.run().reading.profile;
        const analysis::Section& section = profile.sections.front();
        for (const std::string& name : foreign_) {
            if (std::none_of(section.rows.begin(), section.rows.end(),
                             [&](const analysis::Row& row) {
                                 return !std::isnan(
                                     Instance{known, profile, section, row, 0, 0}.foreign(name));
                             })) {
                return Gap{{},
                           "The run has not measured " + quote(name) + ".",
                           name.starts_with(kValuePrefix)
                               ? "Record it with STEPPROF_VALUE."
                               : "Record with --counters " + printable(name) + "."};
            }
        }
        const auto gap =
            gap_without_regions({predicate_.region}, predicate_.origin, known.totals());
        return gap ? gap : gap_without_ranks(known);
    }

private:
    [[nodiscard]] std::vector<std::string> all_names() const {
        std::vector<std::string> names;
        names.reserve(kFigures.size() + foreign_.size());
        for (const Figure& figure : kFigures) {
            names.emplace_back(figure.name);
        }
        names.insert(names.end(), foreign_.begin(), foreign_.end());
        return names;
    }

    [[nodiscard]] analysis::Formula parse(const std::string& key, const std::string& text) const {
        return about(key, [&] { return analysis::Formula{text, names_}; });
    }

    [[nodiscard]] analysis::Formula::Figures figures_of(const Instance& one) const {
        return [this, &one](std::size_t name) {
            return name < kFigures.size() ? kFigures.at(name).of(one) : one.foreign(names_[name]);
        };
    }

    void for_each_true(const Case& known, const std::function<void(const Instance&)>& take) const {
        const analysis::Profile& profile = known.by_rank();
        std::map<model::PathId, std::optional<PathId>> paths;
        std::map<model::PathId, Time> means;
        for (const analysis::Section& section : profile.sections) {
            for (const analysis::Row& row : section.rows) {
                means[row.path] += ratio(row.over_ranks.max, std::ssize(profile.sections));
                if (!paths.contains(row.path)) {
                    const bool matches =
                        matches_region(predicate_.region, profile.paths.all(), row.path);
                    paths[row.path] =
                        matches ? known.totals().find(profile.paths.names(row.path)) : std::nullopt;
                }
            }
        }
        for (const analysis::Section& section : profile.sections) {
            for (const analysis::Row& row : section.rows) {
                const std::optional<PathId> path = paths.at(row.path);
                if (path && known.totals().role(*path) != Role::StartUp) {
                    const Instance one{known, profile, section, row, *path, means.at(row.path)};
                    if (condition_.value(figures_of(one)).value_or(0) != 0) {
                        take(one);
                    }
                }
            }
        }
    }

    const Predicate& predicate_;
    std::set<std::string> foreign_;
    std::vector<std::string> names_;
    analysis::Formula condition_;
    analysis::Formula recoverable_;
};

} // namespace

void add_user_hypotheses(Catalogue& catalogue) {
    for (const Predicate& predicate : catalogue.knowledge().predicates) {
        const auto own =
            about(predicate.origin, [&] { return std::make_shared<UserHypothesis>(predicate); });
        catalogue.need_counters(own->counters());
        catalogue.add(
            Detector{.fault = predicate.name,
                     .method = "Predicate",
                     .account = [own](const Case& known) { return own->account(known); },
                     .describe = [own](const Suspect& suspect,
                                       Finding& finding) { own->describe(suspect, finding); },
                     .gap = [own](const Case& known,
                                  const Environment& /*environment*/) { return own->gap(known); },
                     .groups = false,
                     .at_any_cost = true});
    }
}

} // namespace stepprof::diagnosis
