#pragma once

#include "libprof/process/dumper.hpp"
#include "libprof/process/modules.hpp"

#include <map>

namespace stepprof::runtime {

/// The names of the program's functions. Only the collector reads symbol tables, so each answer is
/// asked of it, once. Thread-safe.
class CodeNames {
public:
    CodeNames(arena::Heap& heap, Names& names, Dumper& dumper) noexcept
        : mailbox_{heap.header().mailbox}, names_{names}, dumper_{dumper} {}

    [[nodiscard]] bool is_named(CodePlace function, const std::string& name);

    /// A region's name as the run has it, be it a function's or not. It lasts as long as this
    /// object. Throws Corrupt.
    [[nodiscard]] std::string_view of_region(NameId region);

private:
    bool ask(std::string_view question);
    std::optional<std::string> ask_for_name(NameId code);

    const arena::Mailbox& mailbox_;
    Names& names_;
    Dumper& dumper_;
    std::mutex mutex_; ///< The mailbox holds one answer at a time.
    /// Where each module has each function that has been asked about.
    std::map<std::pair<NameId, std::string>, decltype(arena::Mailbox::answer)> addresses_;
    std::map<NameId, std::string> known_;
};

} // namespace stepprof::runtime
