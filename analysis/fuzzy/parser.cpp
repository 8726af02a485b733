#include "analysis/fuzzy/syntax.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

namespace stepprof::fuzzy {
namespace {

/// Within these sizes, the products that a centroid needs neither overflow nor vanish.
constexpr double kLargestNumber = 1e100;
constexpr double kSmallestNumber = 1e-100;

struct Argument {
    double value = 0;
    Token token;
};

/// The line on which each name was declared.
using Declared = std::map<std::string_view, std::size_t>;

void declare_once(Declared& declared, const std::string& kind, const Token& name) {
    const auto [first, is_new] = declared.emplace(name.text, name.place.line);
    if (!is_new) {
        throw error_at(name.place, "the " + kind + " " + quote(name.text) +
                                       " is already declared on line " +
                                       std::to_string(first->second));
    }
}

double width_of(const Argument& width) {
    if (width.value < 0) {
        throw error_at(width.token.place, "the width " + quote(width.token.text) + " is negative");
    }
    return width.value;
}

/// Keywords are known by where they stand, so none is reserved.
class Parser {
public:
    explicit Parser(std::string_view text) : scanner_{text}, next_{scanner_.next()} {}

    Syntax file() && {
        while (next_.kind != Token::Kind::End) {
            const Place start = next_.place;
            const std::string word = keyword({"var", "if", "rulebase"});
            if (word == "var") {
                variable();
            } else if (word == "if") {
                rule(start);
            } else {
                title(start);
            }
        }
        if (syntax_.rules.empty()) {
            throw error_at(next_.place, "there is no rule, such as: if (x == high) y = low;");
        }
        return std::move(syntax_);
    }

private:
    void title(Place start) {
        if (!syntax_.name.empty()) {
            throw error_at(start, "the rule base is already named " + quote(syntax_.name));
        }
        syntax_.name = name("the name of the rule base").text;
        expect(";");
    }

    void variable() {
        const Token named = name("the name of a variable");
        declare_once(variables_, "variable", named);
        const std::vector<Argument> range = arguments("var", {"low", "high"});
        if (range[0].value >= range[1].value) {
            throw error_at(range[0].token.place, "the range of " + quote(named.text) +
                                                     " is empty; low has to be less than high");
        }
        Variable result{std::string{named.text}, range[0].value, range[1].value, {}};
        Declared sets;
        expect("{");
        while (!accept("}")) {
            keyword({"set", "}"});
            result.sets.push_back(set(result, sets));
        }
        accept(";");
        syntax_.variables.push_back(std::move(result));
    }

    Set set(const Variable& owner, Declared& declared) {
        const std::string shape = keyword({"trapez", "triangle"});
        const Token named = name("the name of a set");
        declare_once(declared, "set", named);
        const std::vector<Argument> numbers =
            shape == "trapez" ? arguments(shape, {"from", "to", "left width", "right width"})
                              : arguments(shape, {"peak", "left width", "right width"});
        const auto widths = numbers.end() - 2;
        Set result{std::string{named.text}, numbers.front().value, widths[-1].value,
                   width_of(widths[0]), width_of(widths[1])};
        if (result.top_low > result.top_high) {
            throw error_at(numbers.front().token.place,
                           "the top of " + quote(named.text) + " ends before it begins");
        }
        if (result.membership(std::clamp(result.top_low, owner.low, owner.high)) == 0) {
            throw error_at(named.place, "the set " + quote(named.text) +
                                            " lies outside the range of " + quote(owner.name));
        }
        expect(";");
        return result;
    }

    void rule(Place start) {
        WrittenRule result{start, {}, {}};
        expect("(");
        do {
            result.conditions.push_back(clause("=="));
        } while (accept("&&"));
        if (!accept(")")) {
            const bool is_or = next_.text == "||" || lower_case(next_.text) == "or";
            throw unexpected("'&&' or ')'", is_or ? "; write a rule for each alternative" : "");
        }
        const bool braced = accept("{");
        result.conclusion = clause("=");
        if (braced) {
            expect(";");
            if (!accept("}")) {
                throw unexpected("'}'", "; a rule sets one variable");
            }
        } else {
            accept(";");
        }
        syntax_.rules.push_back(std::move(result));
    }

    WrittenClause clause(std::string_view sign) {
        const Token subject = name("the name of a variable");
        expect(sign);
        return {subject, name("the name of a set")};
    }

    std::vector<Argument> arguments(const std::string& owner,
                                    const std::vector<std::string>& meanings) {
        const Place start = next_.place;
        std::vector<Argument> numbers;
        expect("(");
        do {
            numbers.push_back(number());
        } while (accept(","));
        if (!accept(")")) {
            throw unexpected("',' or ')'");
        }
        if (numbers.size() != meanings.size()) {
            throw error_at(start, owner + " takes " + std::to_string(meanings.size()) +
                                      " numbers (" + joined(meanings, ", ") + "), not " +
                                      std::to_string(numbers.size()));
        }
        return numbers;
    }

    Argument number() {
        const auto value = to_real(next_.text);
        if (!value) {
            throw unexpected("a finite number");
        }
        const double size = std::abs(*value);
        if (size > kLargestNumber || (size > 0 && size < kSmallestNumber)) {
            throw unexpected("0 or a size from 1e-100 to 1e100");
        }
        return {*value, advance()};
    }

    Token name(const std::string& what) {
        if (next_.kind != Token::Kind::Word) {
            throw unexpected(what);
        }
        return advance();
    }

    /// Returns it in lower case.
    std::string keyword(std::vector<std::string> choices) {
        std::string word = lower_case(next_.text);
        if (std::find(choices.begin(), choices.end(), word) != choices.end()) {
            advance();
            return word;
        }
        // Any short word is within two typos of "if".
        const auto nearest = nearest_word(word, choices);
        const bool is_near = nearest && next_.kind == Token::Kind::Word &&
                             word.find_first_of(*nearest) != std::string::npos;
        std::transform(choices.begin(), choices.end(), choices.begin(), quote);
        const std::string last = choices.back();
        choices.pop_back();
        throw unexpected(joined(choices, ", ") + " or " + last,
                         is_near ? "; did you mean " + *nearest + "?" : "");
    }

    void expect(std::string_view sign) {
        if (accept(sign)) {
            return;
        }
        // The next token may be lines away from where a semicolon belongs.
        if (sign == ";") {
            throw error_at({last_.place.line, last_.place.column + last_.text.size()},
                           "expected ';' after " + quote(last_.text));
        }
        throw unexpected(quote(sign));
    }

    bool accept(std::string_view sign) {
        const bool found = next_.text == sign;
        if (found) {
            advance();
        }
        return found;
    }

    Token advance() {
        last_ = std::exchange(next_, scanner_.next());
        return last_;
    }

    [[nodiscard]] Error unexpected(const std::string& wanted, const std::string& hint = "") const {
        if (next_.kind == Token::Kind::End) {
            return error_at(next_.place, "expected " + wanted + ", but the text ends");
        }
        return error_at(next_.place, "expected " + wanted + ", found " + quote(next_.text) + hint);
    }

    Scanner scanner_;
    Token next_;
    Token last_;
    Declared variables_;
    Syntax syntax_;
};

} // namespace

Syntax parse_syntax(std::string_view text) {
    return Parser{text}.file();
}

} // namespace stepprof::fuzzy
