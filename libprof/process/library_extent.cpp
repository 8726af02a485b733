#include "libprof/process/library_extent.hpp"

#include <algorithm>
#include <limits>
#include <span>

#include <dlfcn.h>
#include <link.h>

namespace stepprof::runtime {
namespace {

struct ExtentSearch {
    std::uintptr_t address = 0;
    std::uintptr_t start = 0;
    std::uintptr_t size = 0;
};

int measure_library(dl_phdr_info* module, std::size_t /*size*/, void* result) noexcept {
    ExtentSearch& search = *static_cast<ExtentSearch*>(result);
    std::uintptr_t low = std::numeric_limits<std::uintptr_t>::max();
    std::uintptr_t high = 0;
    for (const ElfW(Phdr) & segment : std::span{module->dlpi_phdr, module->dlpi_phnum}) {
        if (segment.p_type == PT_LOAD) {
            low = std::min(low, module->dlpi_addr + segment.p_vaddr);
            high = std::max(high, module->dlpi_addr + segment.p_vaddr + segment.p_memsz);
        }
    }
    if (*module->dlpi_name == '\0' || search.address < low || search.address >= high) {
        return 0;
    }
    search.start = low;
    search.size = high - low;
    return 1;
}

} // namespace

void LibraryExtent::cover_library_of(const void* address) noexcept {
    ExtentSearch search{reinterpret_cast<std::uintptr_t>(address)};
    std::uintptr_t unset = 0;
    if (start_ == 0 && dl_iterate_phdr(measure_library, &search) != 0 &&
        start_.compare_exchange_strong(unset, search.start)) {
        size_.store(search.size, std::memory_order_release);
    }
}

std::string_view library_name_at([[maybe_unused]] const void* address) noexcept {
#if __GLIBC_PREREQ(2, 35)
    if (dl_find_object found{}; _dl_find_object(const_cast<void*>(address), &found) == 0) {
        const std::string_view path = found.dlfo_link_map->l_name;
        return path.substr(path.rfind('/') + 1);
    }
#endif
    return {};
}

} // namespace stepprof::runtime
