// Clang has no lists of what to leave out. It marks each function with attributes in its
// intermediate code, and a later pass turns those into calls. So the code is edited in between.

#include "utils/base/parse.hpp"
#include "utils/cli/compile/unit.hpp"

#include <charconv>
#include <map>
#include <span>

namespace stepprof::compile {
namespace {

using Lines = std::span<const std::string_view>;

constexpr std::string_view kEntryMark = R"("instrument-function-entry"="__cyg_profile_func_enter")";
constexpr std::string_view kExitMark = R"("instrument-function-exit"="__cyg_profile_func_exit")";

/// A string of the intermediate code has a backslash and two hexadecimal digits for an odd byte.
std::string decoded(std::string_view text) {
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        auto code = static_cast<unsigned char>(text[at]);
        if (code == '\\') {
            const std::string_view digits = text.substr(at + 1, 2);
            at +=
                std::from_chars(digits.begin(), digits.end(), code, 16).ec == std::errc{} ? 2U : 1U;
        }
        plain += static_cast<char>(code);
    }
    return plain;
}

/// Initialisers, thunks and the bodies of OpenMP regions are no functions of the source.
bool is_made_by_clang(std::string_view symbol) {
    return is_among(symbol, "__cxx_global_* _GLOBAL__* __tls_init _ZT*") ||
           contains(symbol, ".omp");
}

/// Clang calls no hook when an exception leaves a function. Those are ended where it lands: in any
/// function that catches, and in one with hooks that has destructors to run.
std::string with_unwinding(Lines body, bool has_hooks) {
    const auto any_has = [body](std::string_view part) {
        return std::any_of(body.begin(), body.end(),
                           [part](std::string_view line) { return contains(line, part); });
    };
    constexpr std::string_view landing = " = landingpad ";
    constexpr std::string_view clause_indent = "          ";
    // A coroutine is resumed at any depth.
    const bool unwinds = any_has(landing) && !any_has("@llvm.coro.begin(") &&
                         (any_has("@__cxa_begin_catch(") || (has_hooks && any_has("  resume ")));
    std::string text;
    bool knows_depth = false;
    bool has_landed = false;
    for (const std::string_view line : body) {
        if (unwinds && line.starts_with(' ') && !std::exchange(knows_depth, true)) {
            text += "  %stepprof.depth = call i32 @stepprof_stub_depth()\n";
        }
        if (!line.starts_with(clause_indent) && std::exchange(has_landed, false)) {
            text += "  call void @stepprof_stub_unwind(i32 %stepprof.depth)\n";
        }
        has_landed |= unwinds && contains(line, landing);
        text.append(line).append("\n");
    }
    return text;
}

class Module {
public:
    Module(std::string_view text, const Choice& choice) : lines_{lines_of(text)}, choice_{choice} {
        for (const std::string_view line : lines_) {
            if (line.starts_with("attributes #")) {
                const auto group = to_integer(between(line, "#", " ")).value_or(0);
                groups_[group] = line.substr(line.find('{'));
            } else if (line.starts_with('!') &&
                       (contains(line, "!DISubprogram(") || contains(line, "!DIFile("))) {
                nodes_[between(line, "!", " ")] = line;
            }
        }
    }

    [[nodiscard]] std::string edited() const {
        std::string text;
        for (auto line = lines_.begin(); line != lines_.end(); ++line) {
            if (line->starts_with("define ")) {
                const auto end = std::find(line, lines_.end() - 1, "}");
                text += edited_function(std::string{*line}, {line + 1, end + 1});
                line = end;
            } else {
                text.append(*line).append("\n");
            }
        }
        for (const auto& [group, attributes] : groups_) {
            text += "attributes #" + plain_twin(group) + " = " + without_hooks(attributes) + '\n';
        }
        return text + "declare hidden i32 @stepprof_stub_depth() nounwind\n"
                      "declare hidden void @stepprof_stub_unwind(i32) nounwind\n";
    }

private:
    /// Functions share groups of attributes, so each group gets a twin without the hooks.
    [[nodiscard]] std::string plain_twin(std::int64_t group) const {
        return std::to_string(groups_.rbegin()->first + 1 + group);
    }

    static std::string without_hooks(std::string_view attributes) {
        std::string rest{attributes};
        for (const std::string_view hook : {kEntryMark, kExitMark}) {
            if (const std::size_t at = rest.find(hook); at != std::string::npos) {
                rest.erase(at, hook.size());
            }
        }
        return rest;
    }

    [[nodiscard]] std::string_view node(std::string_view number) const {
        const auto found = nodes_.find(number);
        return found != nodes_.end() ? found->second : "";
    }

    [[nodiscard]] bool keeps_hooks(std::string_view head, std::string_view attributes) const {
        const std::string_view name = between(head, "@", "(");
        std::string symbol = decoded(name.starts_with('"') ? between(name, "\"", "\"") : name);
        symbol.erase(0, symbol.starts_with('\1') ? 1 : 0);
        // The hooks take a function's address, and such a one has none.
        const bool only_inlined =
            contains(head, " available_externally ") && contains(attributes, " alwaysinline ");
        const std::string_view file =
            node(between(node(between(head, " !dbg !", " ")), " file: !", ","));
        if (only_inlined || is_made_by_clang(symbol)) {
            return false;
        }
        // The intrinsics of the compiler's headers have no debug information.
        if (file.empty()) {
            return !contains(attributes, " alwaysinline ") && choice_.takes(symbol, "");
        }
        return choice_.takes(symbol,
                             std::filesystem::path{decoded(between(file, "directory: \"", "\""))} /
                                 decoded(between(file, "filename: \"", "\"")));
    }

    [[nodiscard]] std::string edited_function(std::string head, Lines body) const {
        const std::size_t at = std::min(head.rfind(" #"), head.size());
        const std::string number{between(std::string_view{head}.substr(at), "#", " ")};
        const auto group = groups_.find(to_integer(number).value_or(-1));
        const bool is_marked = group != groups_.end() && contains(group->second, kEntryMark);
        const bool has_hooks = is_marked && keeps_hooks(head, group->second);
        if (is_marked && !has_hooks) {
            head.replace(at + 2, number.size(), plain_twin(group->first));
        }
        return head + '\n' + with_unwinding(body, has_hooks);
    }

    std::vector<std::string_view> lines_;
    const Choice& choice_;
    std::map<std::int64_t, std::string_view> groups_;
    std::map<std::string_view, std::string_view> nodes_; ///< Of the debug information, by number.
};

} // namespace

void compile_with_clang(const Unit& unit, Workshop& workshop) {
    workshop.run(unit.main_step({"-finstrument-functions", "-S", "-emit-llvm", "-Xclang",
                                 "-disable-llvm-passes", "-o", unit.object}));
    Unfinished object{unit.object};
    const Input code{workshop.file("edited.ll"), "ir"};
    write_anew(code.path, Module{contents_of(unit.object), unit.choice}.edited());
    workshop.run(unit.side_step({"-finstrument-functions", "-c"}, code, unit.object));
    object.finish();
}

} // namespace stepprof::compile
