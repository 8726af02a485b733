#include "analysis/diagnosis/catalogue.hpp"

#include "analysis/diagnosis/measuring.hpp"
#include "utils/base/error.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>

namespace stepprof::diagnosis {
namespace {

bool is_about(const ControlRule& rule, const Method& method, const Hypothesis& hypothesis) {
    return rule.goal == method.goal && lower_case(rule.method) == lower_case(method.name) &&
           rule.fault.value_or(hypothesis.fault) == hypothesis.fault &&
           rule.key.value_or(hypothesis.is_key) == hypothesis.is_key;
}

void require_among(const std::string& word, const std::set<std::string>& known,
                   const std::string& what) {
    if (std::none_of(known.begin(), known.end(),
                     [&word](const auto& one) { return lower_case(one) == lower_case(word); })) {
        const std::vector<std::string> words{known.begin(), known.end()};
        const auto nearest = nearest_word(word, words);
        throw Error{
            quote(word) + " is not " + what + "; " +
            (nearest ? "did you mean " + *nearest + "?" : "there are " + joined(words, ", "))};
    }
}

} // namespace

Catalogue::Catalogue(const Knowledge& knowledge) : knowledge_{knowledge} {
#define STEPPROF_METHODS(file) add_##file(*this);
#include "methods.inc"
#undef STEPPROF_METHODS
    for (const ControlRule& rule : knowledge.rules) {
        about(rule.origin, [&] { check(rule); });
    }
}

void Catalogue::check(const ControlRule& rule) const {
    std::set<std::string> goals;
    std::set<std::string> methods;
    std::set<std::string> faults{std::string{kUnspecified}};
    for (const Method& method : methods_) {
        goals.insert(method.goal);
        if (method.goal == rule.goal) {
            methods.insert(method.name);
        }
    }
    for (const Detector& detector : detectors_) {
        faults.insert(detector.fault);
    }
    require_among(rule.goal, goals, "a goal");
    require_among(rule.method, methods, "a method for " + rule.goal);
    if (rule.fault && !faults.contains(*rule.fault)) {
        throw Error{quote(*rule.fault) + " is not a fault; there are " +
                    joined({faults.begin(), faults.end()}, ", ")};
    }
}

void Catalogue::add(Method method) {
    methods_.push_back(std::move(method));
}

void Catalogue::add(Detector detector) {
    add(method_of(detectors_.emplace_back(std::move(detector))));
}

void Catalogue::need_counters(const std::set<std::string>& counters) {
    counters_.insert(counters.begin(), counters.end());
}

std::vector<const Method*> Catalogue::proposals(const std::string& goal, const Solver& solver,
                                                const Hypothesis& hypothesis) const {
    const std::vector<ControlRule>& rules = knowledge_.rules;
    std::vector<const Method*> found;
    for (const Method& method : methods_) {
        if (method.goal != goal) {
            continue;
        }
        const auto rule = std::find_if(rules.begin(), rules.end(), [&](const ControlRule& one) {
            return is_about(one, method, hypothesis);
        });
        if ((rule == rules.end() || !rule->avoids) && method.applies(solver, hypothesis)) {
            found.push_back(&method);
        }
    }
    return found;
}

const Method* Catalogue::choose(const std::vector<const Method*>& among,
                                const Hypothesis& hypothesis) const {
    for (const ControlRule& rule : knowledge_.rules) {
        for (const Method* method : among) {
            if (!rule.avoids && is_about(rule, *method, hypothesis)) {
                return method;
            }
        }
    }
    return among.front();
}

} // namespace stepprof::diagnosis
