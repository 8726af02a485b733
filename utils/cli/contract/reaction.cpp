#include "utils/cli/contract/reaction.hpp"

#include "analysis/render/verdicts.hpp"
#include "utils/base/parse.hpp"
#include "utils/cli/child.hpp"
#include "utils/cli/console.hpp"

namespace stepprof::cli {

void Reaction::declare(Arguments& arguments) {
    arguments.option("--after", "K",
                     "So many violations in a row violate the contract; 3 by default",
                     [this](const auto& word) { streak_ = parse_count(word); });
    arguments.option("--exec", "CMD", "Then give the verdict's JSON to this shell command",
                     [this](const auto& word) { script_ = word; });
}

void Reaction::see(const contract::Verdict& verdict) const {
    if (verdict.in_a_row != streak_) {
        return;
    }
    if (script_) {
        if (const int status = feed_to_shell(*script_, render::verdict_json(verdict));
            status != 0) {
            tell("--exec: the command ended with status " + std::to_string(status));
        }
    }
}

} // namespace stepprof::cli
