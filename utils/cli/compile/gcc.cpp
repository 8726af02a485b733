// With rules, a first pass lists the functions, so that GCC's lists can be exact.
//
// No list can exclude `dot` and keep `dot_product`. For such a function the source is compiled once
// more, with a marker that puts the line of its name in a file that the list does exclude.

#include "utils/base/function_names.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/compile/gcc_lists.hpp"
#include "utils/cli/compile/unit.hpp"
#include "utils/cli/console.hpp"

namespace stepprof::compile {
namespace {

using Functions = std::vector<GccFunction>;

constexpr std::string_view kExcludedFolder = "/stepprof-excluded/";

/// Runs a side step, and returns the functions that it has seen, or nothing if it has failed.
std::optional<Functions> functions_of_step(Workshop& workshop, const Words& step) {
    const std::string dump = workshop.file("functions.dump");
    const std::string graph = workshop.file("functions.ci");
    // A source without functions leaves them as they are.
    write_anew(dump, "");
    write_anew(graph, "");
    if (!workshop.ask(chain({step, {"-fdump-tree-omplower-lineno=" + dump}}))) {
        return std::nullopt;
    }
    return read_gcc_functions(contents_of(dump), contents_of(graph));
}

std::optional<Functions> first_pass(const Unit& unit, const GccLists& lists, Workshop& workshop) {
    Words options = chain({lists.options(), {"-S", "-g0", "-fcallgraph-info"}});
    // At -O0 the macros differ, and functions that exist only for inlining are never looked at.
    if (const std::string level = unit.line.last_of("-O*"); !level.empty() && level != "-O0") {
        options = chain({options, {"-Og", "-fno-inline"}});
        if (level == "-Ofast") {
            options.emplace_back("-ffast-math");
        }
    }
    return functions_of_step(workshop,
                             unit.side_step(options, unit.source, workshop.file("functions.s")));
}

bool needs_preprocessing(const Unit& unit) {
    const Input& source = unit.source;
    if (source.language() != Language::Fortran) {
        return source.language() != Language::Preprocessed;
    }
    if (const std::string asked = unit.line.last_of("-cpp -nocpp -fpreprocessed"); !asked.empty()) {
        return asked == "-cpp";
    }
    const std::string ending = std::filesystem::path{source.path}.extension();
    return source.stated_language.empty() ? ending != lower_case(ending) || ending == ".fpp"
                                          : source.stated_language.ends_with("-cpp-input");
}

/// Where the preprocessed source goes, so that GCC takes it for the same language.
Input preprocessed_twin(const Input& source, const Workshop& workshop) {
    const bool stated = !source.stated_language.empty();
    if (source.language() == Language::C) {
        return {workshop.file("moved.i"), stated ? "cpp-output" : ""};
    }
    if (source.language() == Language::Cxx) {
        return {workshop.file("moved.ii"), "c++-cpp-output"};
    }
    // A Fortran module file holds the name of its source.
    const std::filesystem::path folder = workshop.file("moved");
    std::filesystem::create_directory(folder);
    return {folder / std::filesystem::path{source.path}.filename(), source.stated_language};
}

/// Compiles the object again, and returns the functions of that, or nothing if it has failed.
std::optional<Functions> with_lines_excluded(const Unit& unit, const GccLists& lists,
                                             const std::set<SourceLine>& lines,
                                             Workshop& workshop) {
    const Input twin = preprocessed_twin(unit.source, workshop);
    const bool preprocess = needs_preprocessing(unit);
    if (preprocess && !workshop.ask(unit.side_step({"-E"}, unit.source, twin.path))) {
        return std::nullopt;
    }
    write_anew(twin.path, with_lines_moved(contents_of(preprocess ? twin.path : unit.source.path),
                                           unit.source.path, lines, kExcludedFolder));
    const std::string folder{kExcludedFolder};
    const Words options = chain({lists.options(),
                                 {"-finstrument-functions-exclude-file-list=" + folder,
                                  "-ffile-prefix-map=" + folder + "=", "-c"}});
    Words step = unit.side_step(options, twin, unit.object);
    if (unit.source.language() == Language::Fortran) {
        // Modules and included files are looked for beside the source before anywhere else.
        const std::string beside = std::filesystem::absolute(unit.source.path).parent_path();
        step.insert(step.begin() + std::ssize(unit.line.compiler), "-I" + beside);
        step.emplace_back("-nocpp");
    }
    return functions_of_step(workshop, step);
}

/// Replaces the object if that leaves hooks in all that is kept. Returns what still has unwanted
/// ones.
Functions exclude_by_line(const Unit& unit, const GccLists& lists, const Functions& all,
                          Remainder remainder, Workshop& workshop) {
    Unfinished object{unit.object};
    const std::string before = contents_of(unit.object);
    write_anew(unit.object, "");
    const auto after = with_lines_excluded(unit, lists, remainder.lines, workshop);
    std::set<std::string> plain;
    for (const GccFunction& function : after.value_or(Functions{})) {
        if (!function.has_hooks) {
            plain.insert(function.symbol);
        }
    }
    const auto is_plain = [&](const GccFunction& one) { return plain.contains(one.symbol); };
    const auto is_harmed = [&](const GccFunction& one) {
        return one.has_hooks && is_plain(one) && is_kept(one, unit.choice);
    };
    if (after && std::none_of(all.begin(), all.end(), is_harmed)) {
        std::erase_if(remainder.functions, is_plain);
    } else {
        write_anew(unit.object, before);
    }
    object.finish();
    return remainder.functions;
}

void tell_of_hooks_left(const Unit& unit, const Functions& left) {
    const std::string name = readable_name(left.front().symbol, left.front().place.file);
    cli::tell(printable(unit.source.path) + ": hooks stay in " +
              quote(without_template_arguments(without_signature(name))) +
              (left.size() > 1 ? " and " + std::to_string(left.size() - 1) + " more" : "") +
              ", which GCC cannot tell from functions that are kept; give stepprof run the same "
              "rules");
}

} // namespace

void compile_with_gcc(const Unit& unit, Workshop& workshop) {
    GccLists lists{unit.choice};
    const auto functions =
        unit.choice.has_rules() ? first_pass(unit, lists, workshop) : Functions{};
    const Remainder remainder = functions ? lists.exclude(*functions) : Remainder{};
    // Given an -o that it does not need, gfortran has the object twice in a dependency rule.
    const bool is_named = unit.line.links || unit.line.output;
    workshop.run(unit.main_step(
        chain({lists.options(), {"-c"}, is_named ? Words{"-o", unit.object} : Words{}})));
    if (!functions) {
        return cli::tell(printable(unit.source.path) +
                         ": no function is excluded, since GCC did not list them (that takes "
                         "version 10); give stepprof run the same rules");
    }
    const Functions left = remainder.lines.empty()
                               ? remainder.functions
                               : exclude_by_line(unit, lists, *functions, remainder, workshop);
    if (!left.empty()) {
        tell_of_hooks_left(unit, left);
    }
}

} // namespace stepprof::compile
