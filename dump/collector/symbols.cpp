#include "dump/collector/symbols.hpp"

#include "utils/base/function_names.hpp"

#include <algorithm>
#include <tuple>

namespace stepprof::collector {
namespace {

/// Text columns are as wide as their longest cell, and a template's name has no limit.
constexpr std::size_t kLongestFunctionOfSite = 512;

model::Path path_for(const CodeFile::Symbol& symbol, const CodeFile::Line& line) {
    return {.name = readable_name(symbol.name, line.file).substr(0, kMaxTextSize),
            .file = line.file,
            .line = line.number};
}

} // namespace

Module::Module(const std::string& path, std::string_view build_id)
    : name_{path.substr(path.rfind('/') + 1)}, file_{CodeFile::open(path)} {
    if (file_ && !file_->build_id().starts_with(build_id)) {
        file_.reset();
    }
}

const std::vector<CodeFile::Symbol>& Module::symbols() {
    if (!symbols_) {
        std::vector<CodeFile::Symbol>& all =
            symbols_.emplace(file_ ? file_->functions() : std::vector<CodeFile::Symbol>{});
        // Of several names for one function, the shortest is mostly the one that callers use.
        std::sort(all.begin(), all.end(), [](const auto& left, const auto& right) {
            return std::tuple{left.address, left.name.size(), left.name} <
                   std::tuple{right.address, right.name.size(), right.name};
        });
        all.erase(std::unique(all.begin(), all.end(),
                              [](const auto& left, const auto& right) {
                                  return left.address == right.address;
                              }),
                  all.end());
    }
    return *symbols_;
}

/// In a stripped file the nearest symbol is often another function's, so it has to cover the
/// address.
const CodeFile::Symbol* Module::symbol_round(std::int64_t address) {
    const auto& all = symbols();
    auto next = std::partition_point(all.begin(), all.end(), [address](const auto& symbol) {
        return symbol.address <= address;
    });
    if (next == all.begin()) {
        return nullptr;
    }
    const CodeFile::Symbol& symbol = *--next;
    return address == symbol.address || address - symbol.size < symbol.address ? &symbol : nullptr;
}

std::optional<model::Path> Module::function_at(std::int64_t address) {
    const CodeFile::Symbol* symbol = symbol_round(address);
    if (symbol == nullptr || symbol->address != address) {
        return std::nullopt;
    }
    return path_for(*symbol, file_->line_of_function(address));
}

std::optional<model::Path> Module::function_round(std::int64_t position) {
    const auto address = file_ ? file_->address_of(position) : std::nullopt;
    const CodeFile::Symbol* symbol = address ? symbol_round(*address) : nullptr;
    if (symbol == nullptr) {
        return std::nullopt;
    }
    return path_for(*symbol, file_->has_packaged_debugging()
                                 ? CodeFile::Line{}
                                 : file_->line_of_function(symbol->address));
}

std::vector<std::int64_t> Module::addresses_of(std::string_view name) {
    const auto fits = [name](std::string_view full) {
        const std::string_view bare = without_signature(full);
        return full == name || bare == name || without_template_arguments(bare) == name;
    };
    std::vector<std::int64_t> addresses;
    for (const CodeFile::Symbol& symbol : symbols()) {
        // Only its source file tells whether a trailing underscore is Fortran's.
        const std::string_view plain = symbol.name.substr(0, symbol.name.size() - 1);
        if (fits(plain == name ? function_at(symbol.address).value_or(model::Path{}).name
                               : readable_name(symbol.name, ""))) {
            addresses.push_back(symbol.address);
        }
    }
    return addresses;
}

void Module::locate(model::Site& site) {
    if (!file_) {
        return;
    }
    CodeFile::Line line = file_->line_at(site.offset);
    std::string_view function = file_->inlined_at(site.offset);
    if (const CodeFile::Symbol* symbol = function.empty() ? symbol_round(site.offset) : nullptr) {
        function = symbol->name;
    }
    site.function = readable_name(function, line.file).substr(0, kLongestFunctionOfSite);
    site.file = std::move(line.file);
    site.line = line.number;
}

Module& Symbols::module_as_of(const std::string& path, std::filesystem::file_time_type written) {
    const std::string version = "written " + std::to_string(written.time_since_epoch().count());
    return modules_.try_emplace({path, version}, path, "").first->second;
}

void Symbols::locate(model::Site& site) {
    const auto [known, added] = sites_.try_emplace({site.module, site.offset}, site);
    if (added) {
        module(site.module).locate(known->second);
    }
    site = known->second;
}

} // namespace stepprof::collector
