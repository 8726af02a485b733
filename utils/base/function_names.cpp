#include "utils/base/function_names.hpp"

#include "utils/base/parse.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <memory>

#include <cxxabi.h>

namespace stepprof {
namespace {

constexpr std::string_view kOperator = "operator";

bool is_fortran(std::string_view file) {
    const std::string ending = lower_case(file.substr(std::min(file.rfind('.'), file.size())));
    constexpr std::array endings{".f",   ".for", ".ftn", ".fpp", ".f77",
                                 ".f90", ".f95", ".f03", ".f08"};
    return std::find(endings.begin(), endings.end(), ending) != endings.end();
}

bool is_word_letter(char letter) {
    return letter == '_' || (letter >= '0' && letter <= '9') || (letter >= 'a' && letter <= 'z') ||
           (letter >= 'A' && letter <= 'Z');
}

/// The length of the keyword `operator` with any signs that look like brackets, if that starts at
/// `at`, or 0.
std::size_t operator_at(std::string_view name, std::size_t at) {
    const std::string_view rest = name.substr(at);
    if (!rest.starts_with(kOperator) || (at > 0 && is_word_letter(name[at - 1]))) {
        return 0;
    }
    const std::string_view signs = rest.substr(kOperator.size());
    if (!signs.empty() && is_word_letter(signs.front())) {
        return 0;
    }
    // Template arguments can follow at once, as in "operator+<int>".
    for (const std::string_view known : {"<=>", "<<", ">>", "->", "()", "<", ">", ","}) {
        if (signs.starts_with(known)) {
            return kOperator.size() + known.size();
        }
    }
    return kOperator.size();
}

/// Calls `visit(position, open)` for each byte, with the brackets of all kinds that
/// are open, a bracket itself included. The signs of an operator are not brackets.
template <class Visit>
void scan(std::string_view name, Visit visit) {
    std::string open;
    for (std::size_t at = 0, plain_until = 0; at < name.size(); ++at) {
        plain_until = std::max(plain_until, at + operator_at(name, at));
        const char letter = at < plain_until ? ' ' : name[at];
        // Between parentheses, an angle may be a comparison.
        const bool angles_count = open.empty() || open.back() == '<';
        if (letter == '(' || letter == '{' || (letter == '<' && angles_count)) {
            open += letter;
        }
        visit(at, std::string_view{open});
        if (!open.empty() && (letter == ')' || letter == '}' || (letter == '>' && angles_count))) {
            open.pop_back();
        }
    }
}

/// Empty if it fails.
std::string demangled(const std::string& symbol) {
    const std::unique_ptr<char, decltype(&std::free)> plain{
        abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free};
    return plain ? plain.get() : "";
}

/// The demangler gives up on long symbols, and on some lambdas within templates. It can still read
/// what comes before the template arguments, which begin with an I. They stay as they are, so that
/// two functions keep two names.
std::string partly_demangled(const std::string& symbol) {
    constexpr std::size_t longest_symbol = 1024;
    const std::string end_of_name = symbol.starts_with("_ZN") ? "E" : "";
    for (std::size_t at = symbol.rfind('I', longest_symbol); at != std::string::npos;
         at = symbol.rfind('I', at - 1)) {
        const std::string start = demangled(symbol.substr(0, at) + end_of_name);
        if (!start.empty()) {
            const std::string_view name{start};
            const bool is_const = name.ends_with(" const");
            return std::string{name.substr(0, is_const ? name.rfind(' ') : name.size())} +
                   (name.ends_with('<') ? " <" : "<") + symbol.substr(at + 1) + ">(...)";
        }
    }
    return symbol;
}

} // namespace

std::string readable_name(std::string_view symbol, std::string_view source_file) {
    // What follows a dot is the optimiser's, as in ".constprop.0", and what follows an @ a version.
    std::string name{
        symbol.substr(0, symbol.starts_with('.') ? symbol.size() : symbol.find_first_of(".@"))};
    if (name.starts_with("_Z")) {
        const std::string plain = demangled(name);
        return plain.empty() ? partly_demangled(name) : plain;
    }
    constexpr std::string_view of_module = "_MOD_";
    if (const auto at = name.find(of_module); name.starts_with("__") && at != std::string::npos) {
        return name.replace(at, of_module.size(), "::").substr(2);
    }
    if (is_fortran(source_file) && name.ends_with('_') && name != "MAIN__") {
        name.pop_back();
    }
    return name;
}

std::string_view without_signature(std::string_view name) {
    // The parameters are the last parentheses that no scope follows, as one does in "f()::local".
    std::size_t end = name.size();
    scan(name, [&](std::size_t at, std::string_view open) {
        if (open == "(" && name[at] == '(') {
            end = at;
        } else if (open.empty() && name.substr(at).starts_with("::")) {
            end = name.size();
        }
    });
    name = name.substr(0, end);

    std::size_t start = 0;
    bool in_operator = false;
    scan(name, [&](std::size_t at, std::string_view open) {
        if (open.empty()) {
            in_operator |= operator_at(name, at) > 0;
            // The scope of a lambda can be "f() const".
            const bool qualifies = name.substr(at).starts_with(" const::");
            start = name[at] == ' ' && !in_operator && !qualifies ? at + 1 : start;
        }
    });
    return trimmed(name.substr(start));
}

std::string without_template_arguments(std::string_view name) {
    std::string result;
    bool in_tag = false;
    scan(name, [&](std::size_t at, std::string_view open) {
        // The tag in "label[abi:cxx11]" is as little a part of the source's name.
        in_tag |= name.substr(at).starts_with("[abi:");
        if (!open.starts_with('<') && !in_tag) {
            result += name[at];
        }
        in_tag &= name[at] != ']';
    });
    return std::string{trimmed(result)};
}

std::vector<std::string_view> split_names(std::string_view list) {
    std::vector<std::string_view> names;
    std::size_t start = 0;
    scan(list, [&](std::size_t at, std::string_view open) {
        if (open.empty() && list[at] == ',' && !list.substr(0, at).ends_with(kOperator)) {
            names.push_back(trimmed(list.substr(start, at - start)));
            start = at + 1;
        }
    });
    names.push_back(trimmed(list.substr(start)));
    return names;
}

} // namespace stepprof
