#include "utils/cli/compile/gcc_lists.hpp"

namespace stepprof::compile {
namespace {

std::string list_option(std::string option, const std::set<std::string>& items) {
    for (const std::string& item : items) {
        for (const char letter : item) {
            option += letter == ',' ? "\\," : std::string(1, letter);
        }
        option += ',';
    }
    option.pop_back();
    return option;
}

} // namespace

bool is_kept(const GccFunction& function, const Choice& choice) {
    return function.place.file.empty() || choice.takes(function.symbol, function.place.file);
}

GccLists::GccLists(const Choice& choice) : choice_{choice} {
    std::string taken;
    Words others;
    for (const auto* files : {&choice.files().own, &choice.files().system}) {
        for (const std::string& file : *files) {
            if (choice.takes_file(file)) {
                taken += file + '\n';
            } else {
                others.push_back(file);
            }
        }
    }
    // The outermost folder that will do stands for hundreds of headers.
    for (const std::string& file : others) {
        std::size_t slash = file.find('/', 1);
        while (slash != std::string::npos && !add(files_, file.substr(0, slash + 1), taken)) {
            slash = file.find('/', slash + 1);
        }
        if (slash == std::string::npos) {
            add(files_, file, taken);
        }
    }
}

bool GccLists::add(std::set<std::string>& list, const std::string& item, std::string_view kept) {
    if (!list.contains(item) && item.size() < room_ && !contains(kept, item)) {
        list.insert(item);
        room_ -= item.size() + 1;
    }
    return list.contains(item);
}

bool GccLists::add_name(const std::string& name, std::string_view kept) {
    // The start of a template's long name takes less room, and often stands for other instances.
    for (std::size_t length = 64; length < name.size(); length += length / 4) {
        if (add(names_, name.substr(0, length), kept)) {
            return true;
        }
    }
    return add(names_, name, kept);
}

Remainder GccLists::exclude(const std::vector<GccFunction>& functions) {
    std::vector<GccFunction> unwanted;
    std::string kept_names;
    std::string kept_files;
    std::set<SourceLine> kept_lines;
    for (const GccFunction& function : functions) {
        if (function.has_hooks && is_kept(function, choice_)) {
            kept_names += function.name + '\n';
            kept_files += function.place.file + '\n';
            kept_lines.insert(function.place);
        } else if (function.has_hooks) {
            unwanted.push_back(function);
        }
    }
    // Only a name can exclude these, so they have the first claim to the room.
    std::stable_partition(unwanted.begin(), unwanted.end(),
                          [&](const GccFunction& one) { return kept_lines.contains(one.place); });
    const bool knows_files = !kept_lines.contains({});
    Remainder remainder;
    for (const GccFunction& function : unwanted) {
        if ((knows_files && add(files_, function.place.file, kept_files)) ||
            add_name(function.name, kept_names)) {
            continue;
        }
        remainder.functions.push_back(function);
        if (function.place.number > 0 && !kept_lines.contains(function.place)) {
            remainder.lines.insert(function.place);
        }
    }
    return remainder;
}

Words GccLists::options() const {
    Words options{"-finstrument-functions",
                  list_option("-finstrument-functions-exclude-function-list=", names_)};
    if (!files_.empty()) {
        options.push_back(list_option("-finstrument-functions-exclude-file-list=", files_));
    }
    return options;
}

} // namespace stepprof::compile
