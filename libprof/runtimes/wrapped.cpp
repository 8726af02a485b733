#include "libprof/runtimes/wrapped.hpp"

#include <cerrno>
#include <string_view>

#include <dlfcn.h>

namespace stepprof::runtimes {
namespace {

/// What the source code calls it, as "pread" for "__pread64_chk".
std::string_view plain_name(std::string_view symbol) {
    symbol.remove_prefix(symbol.find_first_not_of('_'));
    for (const std::string_view suffix : {"_chk", "_2", "64"}) {
        symbol.remove_suffix(symbol.ends_with(suffix) ? suffix.size() : 0);
    }
    return symbol == "vfprintf" ? "fprintf" : symbol;
}

} // namespace

bool Wrapped::prepare() noexcept {
    find_next();
    static const bool wanted = bridge::is_asked_for(kFamily.option);
    if (wanted) {
        std::array<char, 32> name{};
        plain_name(symbol_).copy(name.data(), name.size() - 1);
        bridge::prepare(routine_, name.data(), kFamily.category);
    }
    return wanted;
}

void* Wrapped::find_next() noexcept {
    const int saved_errno = errno;
    void* address = dlsym(RTLD_NEXT, symbol_);
    next_.store(address, std::memory_order_release);
    errno = saved_errno;
    return address;
}

} // namespace stepprof::runtimes
