#pragma once

// GCC gives no hooks to a function whose name or file contains an item of its two lists. These are
// filled with only such items as no function that is kept contains.

#include "utils/cli/compile/choice.hpp"
#include "utils/cli/compile/gcc_functions.hpp"
#include "utils/cli/compile/words.hpp"

namespace stepprof::compile {

/// What the lists cannot exclude without harm.
struct Remainder {
    std::vector<GccFunction> functions;
    std::set<SourceLine> lines; ///< Those that declare some of them, and nothing that is kept.
};

/// A function whose file is not known is kept, since a rule may be about its file.
bool is_kept(const GccFunction& function, const Choice& choice);

class GccLists {
public:
    /// Excludes the files that `choice` does not take, and the initialisers that GCC makes.
    explicit GccLists(const Choice& choice);

    /// Excludes as many as it can of the functions that are not kept.
    Remainder exclude(const std::vector<GccFunction>& functions);

    [[nodiscard]] Words options() const;

private:
    /// Whether the list has the item now. `kept` is all that it must not be part of.
    bool add(std::set<std::string>& list, const std::string& item, std::string_view kept);
    bool add_name(const std::string& name, std::string_view kept);

    const Choice& choice_;
    std::set<std::string> names_{"_GLOBAL__sub_", "__static_initialization_and_destruction_"};
    std::set<std::string> files_;
    /// GCC passes all its options on in one variable, and Linux limits that to 128 kB.
    std::size_t room_ = 50'000;
};

} // namespace stepprof::compile
