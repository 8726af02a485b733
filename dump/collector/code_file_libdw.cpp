#include "dump/collector/code_file.hpp"

#include <cstdlib>
#include <filesystem>
#include <map>

#include <dwarf.h>
#include <elfutils/libdwfl.h>

namespace stepprof::collector {
namespace {

/// The compiler keeps a file's name as it was given, which may be relative to where it ran.
CodeFile::Line described(Dwarf_Die* unit, Dwarf_Line* row) {
    CodeFile::Line line;
    if (const char* file = dwarf_linesrc(row, nullptr, nullptr)) {
        Dwarf_Attribute attribute;
        const char* folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
        const bool is_relative = *file != '/' && folder != nullptr && *folder == '/';
        line.file =
            is_relative ? (std::filesystem::path{folder} / file).lexically_normal().string() : file;
        dwarf_lineno(row, &line.number);
    }
    return line;
}

Dwarf_Addr address_of_row(Dwarf_Lines* rows, std::size_t position) {
    Dwarf_Addr address = 0;
    dwarf_lineaddr(dwarf_onesrcline(rows, position), &address);
    return address;
}

class DwarfFile final : public CodeFile {
public:
    explicit DwarfFile(const std::string& path) {
        if (std::error_code ignored; session_ && std::filesystem::is_regular_file(path, ignored)) {
            module_ = dwfl_report_elf(session_.get(), path.c_str(), path.c_str(), -1, 0, true);
            dwfl_report_end(session_.get(), nullptr, nullptr);
        }
    }

    [[nodiscard]] bool is_open() const { return module_ != nullptr; }

    [[nodiscard]] std::string_view build_id() const override {
        const unsigned char* bytes = nullptr;
        GElf_Addr ignored = 0;
        const int size = dwfl_module_build_id(module_, &bytes, &ignored);
        return {reinterpret_cast<const char*>(bytes), static_cast<std::size_t>(std::max(size, 0))};
    }

    /// An undefined one has an address too, if a program that is not PIE has taken that.
    [[nodiscard]] std::vector<Symbol> functions() const override {
        std::vector<Symbol> found;
        for (int i = dwfl_module_getsymtab(module_) - 1; i > 0; --i) {
            GElf_Sym symbol{};
            GElf_Addr address = 0;
            const char* name =
                dwfl_module_getsym_info(module_, i, &symbol, &address, nullptr, nullptr, nullptr);
            if (name != nullptr && *name != '\0' && symbol.st_value != 0 &&
                GELF_ST_TYPE(symbol.st_info) == STT_FUNC) {
                found.push_back({static_cast<std::int64_t>(address),
                                 static_cast<std::int64_t>(symbol.st_size), name});
            }
        }
        return found;
    }

    [[nodiscard]] std::optional<std::int64_t> address_of(std::int64_t position) const override {
        GElf_Addr bias = 0;
        Elf* elf = dwfl_module_getelf(module_, &bias);
        GElf_Phdr segment{};
        for (int i = 0; gelf_getphdr(elf, i, &segment) != nullptr; ++i) {
            if (const GElf_Off into = static_cast<GElf_Off>(position) - segment.p_offset;
                segment.p_type == PT_LOAD && into < segment.p_filesz) {
                return segment.p_vaddr + into;
            }
        }
        return std::nullopt;
    }

    [[nodiscard]] bool has_packaged_debugging() const override {
        const char* file = nullptr;
        dwfl_module_info(module_, nullptr, nullptr, nullptr, nullptr, nullptr, nullptr, &file);
        return file != nullptr && std::string_view{file}.starts_with("/usr/lib/debug/");
    }

    Line line_at(std::int64_t address) override {
        const auto [unit, within] = unit_at(address);
        return unit != nullptr ? described(unit, dwarf_getsrc_die(unit, within)) : Line{};
    }

    /// Of the rows at one address, the last is about the first instruction, and the first about the
    /// function.
    Line line_of_function(std::int64_t address) override {
        const auto [unit, within] = unit_at(address);
        Dwarf_Lines* rows = nullptr;
        std::size_t count = 0;
        if (unit == nullptr || dwarf_getsrclines(unit, &rows, &count) != 0) {
            return {};
        }
        std::size_t first = 0;
        for (std::size_t end = count; first < end;) {
            const std::size_t middle = first + (end - first) / 2;
            address_of_row(rows, middle) < within ? first = middle + 1 : end = middle;
        }
        for (; first < count && address_of_row(rows, first) == within; ++first) {
            Dwarf_Line* row = dwarf_onesrcline(rows, first);
            if (bool ends = false; dwarf_lineendsequence(row, &ends) == 0 && !ends) {
                return described(unit, row);
            }
        }
        return line_at(address);
    }

    std::string_view inlined_at(std::int64_t address) override {
        const auto [unit, within] = unit_at(address);
        Dwarf_Die* scopes = nullptr;
        const int count = unit != nullptr ? dwarf_getscopes(unit, within, &scopes) : 0;
        const std::unique_ptr<Dwarf_Die, decltype(&std::free)> owner{scopes, std::free};
        for (int i = 0; i < count; ++i) {
            if (const int tag = dwarf_tag(&scopes[i]);
                tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) {
                Dwarf_Attribute attribute{};
                const char* name = dwarf_formstring(
                    dwarf_attr_integrate(&scopes[i], DW_AT_linkage_name, &attribute));
                name = name != nullptr && std::string_view{name}.starts_with("_Z")
                           ? name
                           : dwarf_diename(&scopes[i]);
                return name != nullptr ? name : "";
            }
        }
        return {};
    }

private:
    struct Stretch {
        Dwarf_Addr end;
        Dwarf_Die* unit;
    };

    /// The unit of compilation, or null, and the address as that has it.
    std::pair<Dwarf_Die*, Dwarf_Addr> unit_at(std::int64_t address) {
        if (!std::exchange(indexed_, true)) {
            index_units();
        }
        const Dwarf_Addr within = static_cast<Dwarf_Addr>(address) - bias_;
        const auto after = stretches_.upper_bound(within);
        const bool found = after != stretches_.begin() && within < std::prev(after)->second.end;
        return {found ? std::prev(after)->second.unit : nullptr, within};
    }

    /// Clang writes no index of addresses.
    void index_units() {
        for (Dwarf_Die* unit = nullptr;
             (unit = dwfl_module_nextcu(module_, unit, &bias_)) != nullptr;) {
            Dwarf_Addr base = 0;
            Dwarf_Addr start = 0;
            Dwarf_Addr end = 0;
            for (std::ptrdiff_t at = 0; (at = dwarf_ranges(unit, at, &base, &start, &end)) > 0;) {
                if (start > 1 && start < end) { // Code that the linker has dropped lies at 0 or 1.
                    stretches_.try_emplace(start, Stretch{end, unit});
                }
            }
        }
    }

    static constexpr Dwfl_Callbacks kCallbacks{nullptr, dwfl_standard_find_debuginfo,
                                               dwfl_offline_section_address, nullptr};

    std::unique_ptr<Dwfl, decltype(&dwfl_end)> session_{dwfl_begin(&kCallbacks), dwfl_end};
    Dwfl_Module* module_ = nullptr;
    bool indexed_ = false;
    Dwarf_Addr bias_ = 0;
    std::map<Dwarf_Addr, Stretch> stretches_;
};

} // namespace

std::unique_ptr<CodeFile> CodeFile::open(const std::string& path) {
    auto file = std::make_unique<DwarfFile>(path);
    return file->is_open() ? std::move(file) : nullptr;
}

} // namespace stepprof::collector
