#include "utils/cli/compile/toolchain.hpp"

#include "utils/base/error.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/compile/line_markers.hpp"

namespace stepprof::compile {
namespace {

/// The options that all the objects of a program must agree on.
constexpr std::string_view kTargetOptions =
    "-B* -target --target=* --sysroot* -isysroot* --gcc-toolchain=* -mabi=* -mbranch-protection=* "
    "-fcf-protection*";

} // namespace

Family family_of(const CommandLine& line, Workshop& workshop) {
    // Without -c, a wrapper may add its libraries and try to link them.
    const std::string answer =
        workshop.ask(chain({{"env", "LC_ALL=C"}, line.compiler, {"-c", "-v"}})).value_or("");
    for (const std::string_view text : lines_of(answer)) {
        // Other compilers name, further on in a line, the GCC that they imitate.
        if (text.starts_with("gcc version ")) {
            return Family::Gcc;
        }
        if (contains(text, "clang version ")) {
            return Family::Clang;
        }
    }
    throw Error{quote(shell_command(line.compiler)) +
                " is neither GCC nor Clang, going by its answer to -v; stepprof run --sample needs "
                "no compiler"};
}

std::string compile_stub(const CommandLine& line, const Runtime& runtime, Workshop& workshop) {
    // The path is not an option, since wrappers that are shell scripts lose quotes.
    const std::string source = workshop.file("stepprof_stub.c");
    write_anew(source, "#define STEPPROF_LIBRARY " + string_literal(runtime.library) + '\n' +
                           contents_of(runtime.stub_source));
    std::string object = workshop.file("stub.o");
    workshop.require("compile the hooks",
                     chain({line.compiler,
                            line.all_of(kTargetOptions),
                            {"-O2", "-fPIC", "-w", "-c", "-x", "c", source, "-o", object}}));
    return object;
}

void merge_stub(const CommandLine& line, const std::string& stub, const std::string& object,
                Workshop& workshop) {
    Unfinished unfinished{object};
    // The linker is run directly, since an MPI wrapper would add shared libraries.
    const std::string answer =
        workshop.ask(chain({line.compiler, line.all_of(kTargetOptions), {"-print-prog-name=ld"}}))
            .value_or("");
    const std::string linker{answer.empty() ? "ld" : lines_of(answer).back()};
    const std::string merged = workshop.file("merged.o");
    workshop.require("add the hooks to " + printable(object),
                     {linker, "-r", std::filesystem::absolute(object), stub, "-o", merged});
    write_anew(object, contents_of(merged));
    unfinished.finish();
}

} // namespace stepprof::compile
