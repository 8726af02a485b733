#pragma once

#include "dump/collector/description.hpp"
#include "dump/collector/symbols.hpp"

#include <unordered_map>

namespace stepprof::collector {

/// The regions of one process: it names those that are known by an address, and applies the filter.
class Regions {
public:
    Regions(const Description& description, Symbols& symbols)
        : description_{description}, symbols_{symbols} {}

    /// As a path with no parent yet. Nothing if the filter leaves it out. Throws Corrupt.
    const std::optional<model::Path>& find(arena::NameId id);

    /// Whether a name is that of a construct of OpenMP's, on which the paths of a team depend.
    static bool is_construct(const arena::JournalText& name);

    /// A warning of the process's, which knows its functions only by module and offset, with their
    /// names. Throws Corrupt.
    std::string with_names(std::string warning);

    /// The addresses, or the piece of a name, that the text of a Question asks for. Throws Corrupt.
    std::vector<std::int64_t> answer(const std::string& question);

private:
    Module& module(const std::string& id);
    model::Path name_code(const std::string& text);

    const Description& description_;
    Symbols& symbols_;
    std::unordered_map<arena::NameId, std::optional<model::Path>> known_;
};

} // namespace stepprof::collector
