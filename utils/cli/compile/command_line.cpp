#include "utils/cli/compile/command_line.hpp"

#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <span>

namespace stepprof::compile {
namespace {

constexpr std::string_view kLaunchers = "ccache sccache distcc icecc buildcache env";

/// With these, MPICH's wrappers take another compiler.
constexpr std::string_view kCompilerChoices = "-cc=* -cxx=* -fc=* -f77=* -f90=*";

constexpr std::string_view kTakeTheNextWord =
    "-o -x -A -B -D -F -I -J -L -T -U -e -l -u -z -MF -MJ -MQ -MT -Xassembler -Xclang -Xlinker "
    "-Xpreprocessor -Xopenmp-target* -arch -aux-info -cxx-isystem -dumpbase -dumpbase-ext -dumpdir "
    "-fintrinsic-modules-path -idirafter -imacros -imultilib -include -include-pch -iprefix "
    "-iquote -isysroot -isystem -isystem-after -ivfsoverlay -iwithprefix -iwithprefixbefore -mllvm "
    "-resource-dir -rpath -specs -target -wrapper --config --output --param "
    "--serialize-diagnostics --sysroot";

constexpr std::string_view kSideFiles =
    "-MD -MMD -MP -MF* -MJ* -MQ* -MT* -Wp,-MD,* -Wp,-MMD,* -fdeps-* -save-temps* --save-temps* "
    "--serialize-diagnostics -aux-info -P";

/// Blanks part the words, except between quotes and after a backslash.
Words words_of_response(std::string_view text) {
    Words words;
    bool in_word = false;
    char open_quote = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char letter = text[at];
        if (open_quote == 0 && contains(" \t\r\n", {&letter, 1})) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        if (letter == '\\' && at + 1 < text.size()) {
            words.back() += text[++at];
        } else if (open_quote == 0 ? letter == '"' || letter == '\'' : letter == open_quote) {
            open_quote = open_quote == 0 ? letter : '\0';
        } else {
            words.back() += letter;
        }
    }
    return words;
}

/// A file that names itself is left for the compiler to complain of.
void expand_responses(std::span<const std::string> words, Words& result, int& files_left) {
    for (const std::string& word : words) {
        const auto text =
            word.starts_with('@') && files_left-- > 0 ? read_file(word.substr(1)) : std::nullopt;
        if (text) {
            expand_responses(words_of_response(*text), result, files_left);
        } else {
            result.push_back(word);
        }
    }
}

bool launches(const std::string& word) {
    const std::filesystem::path path{word};
    const bool sets_variable = word.find('=') < word.find('/');
    return sets_variable || is_among(path.filename().string(), kLaunchers);
}

/// The option at `at`, with its value if that is a word of its own.
Words option_at(const Words& words, std::size_t at) {
    const bool has_value = is_among(words[at], kTakeTheNextWord) && at + 1 < words.size();
    return has_value ? Words{words[at], words[at + 1]} : Words{words[at]};
}

} // namespace

Language Input::language() const {
    const std::string kind = stated_language.empty()
                                 ? std::filesystem::path{path}.extension().string()
                                 : stated_language;
    if (is_among(kind, "c .c")) {
        return Language::C;
    }
    if (is_among(kind, "c++ .cc .cp .cpp .cxx .c++ .C .CPP")) {
        return Language::Cxx;
    }
    if (is_among(kind, "cpp-output c++-cpp-output .i .ii")) {
        return Language::Preprocessed;
    }
    if (is_among(lower_case(kind), "f77* f95* .f .for .ftn .fpp .f90 .f95 .f03 .f08")) {
        return Language::Fortran;
    }
    return is_among(kind, "c-header c++-header .h .hh .hp .hpp .hxx .h++ .H .HPP .tcc")
               ? Language::Header
               : Language::Other;
}

bool Input::is_source() const {
    return language() != Language::Header && language() != Language::Other;
}

Words Input::words() const {
    return stated_language.empty() ? Words{path} : Words{"-x", stated_language, path};
}

CommandLine::CommandLine(const Words& command) {
    std::span rest{command};
    for (; rest.size() > 1 && launches(rest[0]) && !rest[1].starts_with('-');
         rest = rest.subspan(1)) {
        launcher.push_back(rest[0]);
    }
    compiler = {rest[0]};
    // Variables may choose the compiler, so every step needs them.
    if (!launcher.empty() && launcher.front().ends_with("env")) {
        compiler = chain({std::exchange(launcher, {}), compiler});
    }

    Words words;
    int files_left = 1000;
    expand_responses(rest.subspan(1), words, files_left);
    std::string language;
    for (std::size_t at = 0; at < words.size();) {
        const Words option = option_at(words, at);
        const std::string& word = option.front();
        const auto value = [&] {
            const std::size_t joined_at = word.starts_with("--") ? word.find('=') + 1 : 2;
            return option.size() > 1 ? option.back() : word.substr(joined_at);
        };
        at += option.size();
        if (word == "-" || !word.starts_with('-')) {
            inputs.push_back({word, language == "none" ? "" : language, options.size()});
        } else if (word == "-c") {
            links = false;
        } else if (word.starts_with("-x")) {
            language = value();
        } else if (is_among(word, "-o* --output --output=*")) {
            output = value();
        } else if (is_among(word, kCompilerChoices)) {
            compiler.push_back(word);
        } else {
            Words& list = is_among(word, kSideFiles) ? side_files : options;
            list.insert(list.end(), option.begin(), option.end());
        }
    }
}

std::string CommandLine::last_of(std::string_view list) const {
    std::string last;
    for (std::size_t at = 0; at < options.size(); at += option_at(options, at).size()) {
        last = is_among(options[at], list) ? options[at] : last;
    }
    return last;
}

Words CommandLine::all_of(std::string_view list) const {
    Words all;
    for (std::size_t at = 0; at < options.size(); at += option_at(options, at).size()) {
        if (is_among(options[at], list)) {
            all = chain({all, option_at(options, at)});
        }
    }
    return all;
}

} // namespace stepprof::compile
