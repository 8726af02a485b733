#include "libprof/process/call_sites.hpp"

#include <filesystem>

#include <dlfcn.h>
#include <link.h>

namespace stepprof::runtime {

std::string describe_call_site(const void* address) {
    // One byte back is within the call itself, and so on its line.
    const char* call = static_cast<const char*>(address) - 1;
    auto offset = reinterpret_cast<std::uintptr_t>(call);
    std::string file;
    Dl_info ignored{};
    link_map* module = nullptr;
    if (dladdr1(call, &ignored, reinterpret_cast<void**>(&module), RTLD_DL_LINKMAP) != 0) {
        offset -= module->l_addr;
        const char* name = *module->l_name != '\0' ? module->l_name : "/proc/thread-self/exe";
        std::error_code error;
        file = std::filesystem::canonical(name, error);
        file = error ? name : file;
    }
    return file.append(1, '\0').append(std::to_string(offset));
}

} // namespace stepprof::runtime
