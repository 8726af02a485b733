#include "utils/cli/compile/gcc_functions.hpp"

#include "utils/base/parse.hpp"
#include "utils/cli/compile/words.hpp"

#include <map>

namespace stepprof::compile {
namespace {

/// From "grid.cpp:12:5".
SourceLine parse_place(std::string_view text) {
    text = text.substr(0, text.rfind(':'));
    const std::size_t colon = text.rfind(':');
    const auto number = to_integer(text.substr(colon + 1));
    return number ? SourceLine{std::string{text.substr(0, colon)}, *number} : SourceLine{};
}

/// A star marks a name that the source has given with `asm`.
std::string_view without_star(std::string_view symbol) {
    return symbol.substr(symbol.starts_with('*') ? 1 : 0);
}

/// From lines such as: node: { title: "grid.c:dot" label: "dot\ngrid.c:12:5" }
std::map<std::string_view, SourceLine> places_in_graph(std::string_view graph) {
    std::map<std::string_view, SourceLine> places;
    for (const std::string_view line : lines_of(graph)) {
        if (line.starts_with("node:")) {
            const std::string_view title = between(line, "title: \"", "\"");
            places[without_star(title.substr(title.rfind(':') + 1))] =
                parse_place(between(line, "\\n", "\""));
        }
    }
    return places;
}

} // namespace

std::vector<GccFunction> read_gcc_functions(std::string_view dump, std::string_view graph) {
    const auto places = places_in_graph(graph);
    std::vector<GccFunction> functions;
    for (const std::string_view line : lines_of(dump)) {
        // As in: ;; Function Grid<3>::at (_ZN4GridILi3EE2atEi, funcdef_no=7, ...)
        if (line.starts_with(";; Function ")) {
            const std::string_view names = between(line, ";; Function ", ", funcdef_no=");
            const std::size_t gap = names.rfind(" (");
            const std::string_view symbol = without_star(names.substr(gap + 2));
            const auto place = places.find(symbol);
            functions.push_back({std::string{symbol}, std::string{names.substr(0, gap)},
                                 place != places.end() ? place->second : SourceLine{}});
        } else if (!functions.empty()) {
            GccFunction& function = functions.back();
            function.has_hooks |= contains(line, " __cyg_profile_func_enter (");
            if (function.place.file.empty() && trimmed(line).starts_with('[')) {
                function.place.file = parse_place(between(line, "[", "] ")).file;
            }
        }
    }
    return functions;
}

} // namespace stepprof::compile
