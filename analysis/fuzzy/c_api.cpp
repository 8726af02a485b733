#include "analysis/fuzzy/inference.hpp"
#include "utils/base/error.hpp"
#include "utils/base/text.hpp"

#include <stepprof/fuzzy.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>

using namespace stepprof;

struct stepprof_fuzzy { // NOLINT(readability-identifier-naming)
    fuzzy::RuleBase base;
    fuzzy::Inputs inputs{};
    fuzzy::Defuzzifier defuzzifier = fuzzy::Defuzzifier::Centroid;
    std::optional<fuzzy::Evaluation> evaluation{}; ///< Dropped at each change.
};

namespace {

/// It has a fixed size so that a lack of memory can be reported, and so that no destructor keeps
/// the library from being unloaded.
thread_local std::array<char, 1024> latest_message{};

int report(int result, std::string_view message) noexcept {
    latest_message[message.copy(latest_message.data(), latest_message.size() - 1)] = '\0';
    return result;
}

/// The border with C. An Error from `work` gives the result `on_error`.
template <class Work>
int guarded(std::initializer_list<const void*> pointers, int on_error, const Work& work) noexcept {
    const int saved_errno = errno;
    const bool has_arguments =
        std::find(pointers.begin(), pointers.end(), nullptr) == pointers.end();
    int result = STEPPROF_FUZZY_OK;
    try {
        result =
            has_arguments ? work() : report(STEPPROF_FUZZY_ERROR_ARGUMENT, "an argument is null");
    } catch (const Error& error) {
        result = report(on_error, error.what());
    } catch (const std::exception&) {
        result = report(STEPPROF_FUZZY_ERROR_MEMORY, "out of memory");
    }
    errno = saved_errno;
    return result;
}

template <class Load>
int make_handle(const char* source, stepprof_fuzzy** rules, const Load& load) noexcept {
    if (rules != nullptr) {
        *rules = nullptr;
    }
    return guarded({source, static_cast<const void*>(rules)}, STEPPROF_FUZZY_ERROR_RULES, [&] {
        *rules = std::make_unique<stepprof_fuzzy>(stepprof_fuzzy{load()}).release();
        return STEPPROF_FUZZY_OK;
    });
}

} // namespace

int stepprof_fuzzy_read(const char* path, stepprof_fuzzy** rules) noexcept {
    return make_handle(path, rules, [path] { return fuzzy::read_rules(path); });
}

int stepprof_fuzzy_parse(const char* text, stepprof_fuzzy** rules) noexcept {
    return make_handle(text, rules, [text] { return fuzzy::parse_rules(text, "<text>"); });
}

void stepprof_fuzzy_free(stepprof_fuzzy* rules) noexcept {
    const int saved_errno = errno;
    delete rules;
    errno = saved_errno;
}

int stepprof_fuzzy_defuzzifier(stepprof_fuzzy* rules, const char* name) noexcept {
    return guarded({rules, name}, STEPPROF_FUZZY_ERROR_ARGUMENT, [&] {
        rules->defuzzifier = fuzzy::defuzzifier_named(name);
        rules->evaluation.reset();
        return STEPPROF_FUZZY_OK;
    });
}

int stepprof_fuzzy_set(stepprof_fuzzy* rules, const char* input, double value) noexcept {
    return guarded({rules, input}, STEPPROF_FUZZY_ERROR_ARGUMENT, [&] {
        rules->evaluation.reset();
        rules->inputs.erase(input);
        fuzzy::check_input(rules->base, input, value);
        rules->inputs.emplace(input, value);
        return STEPPROF_FUZZY_OK;
    });
}

int stepprof_fuzzy_get(stepprof_fuzzy* rules, const char* output, double* value) noexcept {
    return guarded({rules, output, value}, STEPPROF_FUZZY_ERROR_ARGUMENT, [&] {
        const std::size_t index = rules->base.index_of(output);
        if (rules->base.variables[index].role != fuzzy::Role::Output) {
            throw Error{quote(output) + " is not an output, since no rule sets it"};
        }
        if (!rules->evaluation) {
            try {
                rules->evaluation = fuzzy::evaluate(rules->base, rules->inputs, rules->defuzzifier);
            } catch (const Error& error) {
                return report(STEPPROF_FUZZY_ERROR_UNSET, error.what());
            }
        }
        const std::optional<double> result = rules->evaluation->variables[index].value;
        if (!result) {
            return report(STEPPROF_FUZZY_NO_VALUE, "no rule for " + quote(output) + " fires");
        }
        *value = *result;
        return STEPPROF_FUZZY_OK;
    });
}

const char* stepprof_fuzzy_message() noexcept {
    return latest_message.data();
}
