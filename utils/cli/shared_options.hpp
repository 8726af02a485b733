#pragma once

// Options that mean the same to every command that has them.

#include "utils/base/selection.hpp"
#include "utils/cli/command.hpp"

#include <optional>

namespace stepprof::cli {

/// An option whose value is one of `choices`. `store` gets its position among them.
void declare_choice(Arguments& arguments, const std::string& name,
                    const std::vector<std::string>& choices, const std::string& help,
                    const std::function<void(std::size_t)>& store);

/// --flat
void declare_flat(Arguments& arguments, bool& flat);

/// --by phase
void declare_by_phase(Arguments& arguments, bool& by_phase);

/// --phase and --steps
void declare_labels(Arguments& arguments, Selection& selection);

/// --ranks
void declare_ranks(Arguments& arguments, std::vector<Range>& ranks);

/// --phase, --steps and --ranks
void declare_selection(Arguments& arguments, Selection& selection);

/// --work
void declare_work(Arguments& arguments, std::optional<std::string>& work);

/// The value of --tolerance.
double parse_tolerance(const std::string& word);

/// The position of `word` among `choices`. Throws an Error that lists them if it is not there.
std::size_t choose(const std::string& word, const std::vector<std::string>& choices);

} // namespace stepprof::cli
