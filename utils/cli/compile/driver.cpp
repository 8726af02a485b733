#include "utils/cli/compile/driver.hpp"

#include "utils/base/error.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/compile/unit.hpp"
#include "utils/cli/console.hpp"

#include <functional>

namespace stepprof::compile {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMakeNoCode =
    "-E -M -MM -fsyntax-only -### --analyze --precompile --version --help* -dumpversion "
    "-dumpfullversion -dumpmachine -dumpspecs -print-* --print-* -show -showme* --showme* "
    "-compile-info -compile_info -link-info -link_info";

/// What they make cannot take the stub, or cannot load the runtime.
constexpr std::string_view kTakeNoHooks =
    "-S -emit-llvm -m16 -m32 -mx32 -fopenmp-targets=* --offload-arch=* -fsycl";

/// Their files are named after the object, which is a temporary one in a command that links.
constexpr std::string_view kNeedLastingObjects =
    "--coverage -ftest-coverage -fprofile-arcs -gsplit-dwarf*";

bool has_input(const CommandLine& line, Language language) {
    return std::any_of(line.inputs.begin(), line.inputs.end(),
                       [language](const Input& input) { return input.language() == language; });
}

/// False too if the compiler is bound to refuse the command, which it had better say itself.
bool compiles_sources(const CommandLine& line) {
    const auto sources =
        std::count_if(line.inputs.begin(), line.inputs.end(), std::mem_fn(&Input::is_source));
    std::error_code ignored;
    const bool has_odd_output =
        line.output && (line.output == "-" || fs::is_other(*line.output, ignored));
    return sources > 0 && line.last_of(kMakeNoCode).empty() && !has_odd_output &&
           (line.links || !line.output || sources == 1);
}

/// Empty if nothing stands in the way.
std::string obstacle_in(const CommandLine& line) {
    const bool piped = std::any_of(line.inputs.begin(), line.inputs.end(), [](const Input& input) {
        std::error_code ignored;
        return input.is_source() && (input.path == "-" || fs::is_other(input.path, ignored));
    });
    return piped ? "a source that is not a file" : line.last_of(kTakeNoHooks);
}

/// Functions are located by their debug information.
Words debug_options(const CommandLine& line) {
    const std::string level =
        line.last_of("-g -g0 -g1 -g2 -g3 -ggdb* -gdwarf -gdwarf-* -gline-tables-only -gmlt");
    return level.empty() || level.ends_with('0') ? Words{"-g1"} : Words{};
}

/// A command that links names its dependency file and target after the program.
Words dependency_names(const CommandLine& line, const Input& source) {
    const auto has = [&](std::string_view list) {
        return std::any_of(line.side_files.begin(), line.side_files.end(),
                           [list](const std::string& word) { return is_among(word, list); });
    };
    if (!has("-MD -MMD")) {
        return {};
    }
    const std::string target = line.output.value_or(fs::path{source.path}.stem().string() + ".o");
    return chain({has("-MF*") ? Words{} : Words{"-MF", fs::path{target}.replace_extension(".d")},
                  has("-MT* -MQ*") ? Words{} : Words{"-MQ", target}});
}

class Driver {
public:
    Driver(const CommandLine& line, const Filter& filter, const Runtime& runtime,
           cli::Supervisor& supervisor)
        : line_{line}, filter_{filter}, supervisor_{supervisor}, workshop_{supervisor},
          family_{family_of(line, workshop_)}, stub_{compile_stub(line, runtime, workshop_)} {}

    /// Like a compiler, it goes on to the other sources when one has an error.
    int run() {
        std::vector<Input> to_link = line_.inputs;
        int status = 0;
        for (Input& input : to_link) {
            try {
                compile(input);
            } catch (const StepFailed& failed) {
                status = failed.status;
            }
            if (supervisor_.was_interrupted()) {
                throw StepFailed{std::max(status, 1)};
            }
        }
        if (status == 0 && line_.links) {
            link(to_link);
        }
        return status;
    }

private:
    /// In a command that links, `input` becomes the object.
    void compile(Input& input) {
        if (input.is_source() && line_.links) {
            const std::string object = workshop_.file(std::to_string(++objects_) + ".o");
            instrument(input, object);
            input = {object, "", input.position};
        } else if (input.is_source()) {
            const std::string object =
                line_.output.value_or(fs::path{input.path}.stem().string() + ".o");
            instrument(input, object);
            merge_stub(line_, stub_, object, workshop_);
        } else if (!line_.links) {
            workshop_.run(
                chain({line_.compiler, line_.options, line_.side_files, {"-c"}, input.words()}));
        }
    }

    void instrument(const Input& source, const std::string& object) {
        CommandLine line = line_;
        line.options = chain({line.options, debug_options(line), {"-fno-lto"}});
        if (line.links) {
            line.side_files = chain({line.side_files, dependency_names(line, source)});
        }
        if (line.links && family_ == Family::Clang) {
            line.options.emplace_back("-Qunused-arguments");
        }
        SourceFiles files = files_of(source);
        files.own.insert(source.path); // Fortran's may not have been preprocessed.
        const Choice choice{filter_, std::move(files)};
        const Unit unit{line, source, choice, object};
        (family_ == Family::Gcc ? compile_with_gcc : compile_with_clang)(unit, workshop_);
    }

    /// Only the preprocessor knows for certain which headers are the system's.
    SourceFiles files_of(const Input& source) {
        const std::string text = workshop_.file("preprocessed");
        if (source.language() == Language::Preprocessed) {
            return files_in(read_file(source.path).value_or(""));
        }
        const bool has_headers =
            source.language() != Language::Fortran &&
            workshop_.ask(
                chain({line_.compiler, line_.options, {"-w", "-E"}, source.words(), {"-o", text}}));
        return has_headers ? files_in(contents_of(text)) : SourceFiles{};
    }

    void link(const std::vector<Input>& inputs) {
        Words words = line_.options;
        for (const Input& input : inputs) {
            const Words named = chain(
                {input.words(), input.stated_language.empty() ? Words{} : Words{"-x", "none"}});
            const auto options_after =
                static_cast<std::ptrdiff_t>(line_.options.size() - input.position);
            words.insert(words.end() - options_after, named.begin(), named.end());
        }
        // The compiler has warned of the options already. The linker's warnings still appear.
        workshop_.run(chain({line_.compiler,
                             words,
                             {stub_, "-w"},
                             line_.output ? Words{"-o", *line_.output} : Words{}}));
    }

    const CommandLine& line_;
    const Filter& filter_;
    cli::Supervisor& supervisor_;
    Workshop workshop_;
    Family family_;
    std::string stub_;
    int objects_ = 0;
};

} // namespace

int compile_with_hooks(const Words& command, const Filter& filter, const Runtime& runtime,
                       cli::Supervisor& supervisor) {
    const CommandLine line{command};
    if (!compiles_sources(line)) {
        // GCC refuses a precompiled header that lacks the debug information of its user.
        const bool precompiles =
            has_input(line, Language::Header) && line.last_of(kMakeNoCode).empty();
        return supervisor.run(chain({command, precompiles ? debug_options(line) : Words{}}));
    }
    if (const std::string obstacle = obstacle_in(line); !obstacle.empty()) {
        cli::tell("compiling without hooks, which cannot be had with " + printable(obstacle));
        return supervisor.run(command);
    }
    if (const std::string option = line.last_of(kNeedLastingObjects);
        line.links && !option.empty()) {
        throw Error{printable(option) + " cannot be had in a command that both compiles and links; "
                                        "compile with -c first"};
    }
    if (line.last_of("-flto -flto=* -fno-lto").starts_with("-flto")) {
        cli::tell("compiling without -flto, since the hooks are added to machine code");
    }
    try {
        return Driver{line, filter, runtime, supervisor}.run();
    } catch (const StepFailed& failed) {
        return failed.status;
    }
}

} // namespace stepprof::compile
