#pragma once

// A rule base is read in two passes, because a rule may come before the variables that it names.
// Both throw an Error that begins with "LINE:COLUMN: ".

#include "analysis/fuzzy/rule_base.hpp"
#include "analysis/fuzzy/tokens.hpp"

namespace stepprof::fuzzy {

struct WrittenClause {
    Token variable;
    Token set;
};

struct WrittenRule {
    Place place;
    std::vector<WrittenClause> conditions;
    WrittenClause conclusion;
};

/// It points into the text.
struct Syntax {
    std::string name;
    std::vector<Variable> variables;
    std::vector<WrittenRule> rules;
};

/// Checks the grammar and the declarations.
Syntax parse_syntax(std::string_view text);

/// Looks up the rules' names, gives each variable its role, and puts the outputs in order.
RuleBase resolve(Syntax syntax);

} // namespace stepprof::fuzzy
