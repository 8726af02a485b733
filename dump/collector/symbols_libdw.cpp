#include "dump/collector/symbols.hpp"

#include <cstdlib>
#include <filesystem>
#include <map>
#include <memory>

#include <cxxabi.h>
#include <dwarf.h>
#include <elfutils/libdwfl.h>

namespace stepprof::collector {
namespace {

/// Text columns are as wide as their longest cell, and a template's name has no limit.
constexpr std::size_t kLongestFunctionName = 512;

template <class T>
using Malloced = std::unique_ptr<T, decltype(&std::free)>;

std::string demangled(const char* name) {
    const bool mangled = std::string_view{name}.starts_with("_Z");
    const Malloced<char> plain{
        mangled ? abi::__cxa_demangle(name, nullptr, nullptr, nullptr) : nullptr, std::free};
    return std::string{plain ? plain.get() : name}.substr(0, kLongestFunctionName);
}

/// The innermost function at an address, which may have been inlined. Null if none is described.
const char* function_at(Dwarf_Die* unit, Dwarf_Addr address) {
    Dwarf_Die* scopes = nullptr;
    const int count = dwarf_getscopes(unit, address, &scopes);
    const Malloced<Dwarf_Die> owner{scopes, std::free};
    for (int i = 0; i < count; ++i) {
        if (const int tag = dwarf_tag(&scopes[i]);
            tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
            Dwarf_Attribute attribute{};
            const char* name =
                dwarf_formstring(dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
            return name != nullptr && *name == '_' && name[1] == 'Z' ? name
                                                                     : dwarf_diename(&scopes[i]);
        }
    }
    return nullptr;
}

/// One program or library, at the addresses that its file has.
class Module {
public:
    explicit Module(const std::string& path) {
        if (std::error_code ignored; session_ && std::filesystem::is_regular_file(path, ignored)) {
            module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
            dwfl_report_end(session_.get(), nullptr, nullptr);
        }
    }

    void locate(model::Site& site) const {
        if (module_ == nullptr) {
            return;
        }
        const auto address = static_cast<Dwarf_Addr>(site.offset);
        Dwarf_Addr bias = 0;
        const char* function = nullptr;
        if (Dwarf_Die* unit = unit_at(address, bias)) {
            function = function_at(unit, address - bias);
            Dwarf_Line* line = dwarf_getsrc_die(unit, address - bias);
            if (const char* file = dwarf_linesrc(line, nullptr, nullptr)) {
                site.file = file;
                dwarf_lineno(line, &site.line);
            }
        }
        function = function != nullptr ? function : symbol_at(address);
        site.function = function != nullptr ? demangled(function) : "";
    }

private:
    Dwarf_Die* unit_at(Dwarf_Addr address, Dwarf_Addr& bias) const {
        Dwarf_Die* unit = dwfl_module_addrdie(module_, address, &bias);
        if (unit != nullptr && dwarf_haspc(unit, address - bias) > 0) {
            return unit;
        }
        // Clang writes no index of addresses.
        for (unit = nullptr; (unit = dwfl_module_nextcu(module_, unit, &bias)) != nullptr;) {
            if (dwarf_haspc(unit, address - bias) > 0) {
                break;
            }
        }
        return unit;
    }

    /// In a stripped file the nearest symbol is often another function's, so it has to cover the
    /// address.
    [[nodiscard]] const char* symbol_at(Dwarf_Addr address) const {
        GElf_Off offset = 0;
        GElf_Sym symbol{};
        const char* name =
            dwfl_module_addrinfo(module_, address, &offset, &symbol, nullptr, nullptr, nullptr);
        return name != nullptr && offset < symbol.st_size ? name : nullptr;
    }

    static constexpr Dwfl_Callbacks kCallbacks{nullptr, dwfl_standard_find_debuginfo,
                                               dwfl_offline_section_address, nullptr};

    std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&kCallbacks), dwfl_end};
    Dwfl_Module* module_ = nullptr;
};

struct Memory {
    std::map<std::string, Module> modules;
    std::map<std::pair<std::string, std::int64_t>, model::Site> sites;
};

} // namespace

Locate make_locator() {
    return [memory = std::make_shared<Memory>()](model::Site& site) {
        const auto [known, added] = memory->sites.try_emplace({site.module, site.offset}, site);
        if (added) {
            memory->modules.try_emplace(site.module, site.module)
                .first->second.locate(known->second);
        }
        site = known->second;
    };
}

} // namespace stepprof::collector
