// What a program may ask about itself, and what it is told.

#include "libprof/tau/guard.hpp"
#include "libprof/tau/table.hpp"

#include <stepprof/tau/stepprof_tau_calls.h>

#include <cstdlib>
#include <string>

#include <cxxabi.h>
#include <unistd.h>

using namespace stepprof::tau;

namespace {

/// Negative until the program sets it. A run needs its number of ranks as well, so this does not
/// replace the launcher's rank.
constinit std::atomic<int> chosen_node{-1};

constinit std::atomic<int> other_threads{0};

struct TypeName {
    std::string name; ///< Mangled.
    std::string readable;
    TypeName* next = nullptr;
};

constinit Table<TypeName> type_names;

void demangle(TypeName& type) {
    const std::unique_ptr<char, void (*)(void*)> text{
        abi::__cxa_demangle(type.name.c_str(), nullptr, nullptr, nullptr), std::free};
    type.readable = text ? text.get() : type.name;
}

} // namespace

void stepprof_tau_set_node(int node) noexcept {
    chosen_node = node;
}

int stepprof_tau_node() noexcept {
    int node = chosen_node;
    if (node < 0) {
        guarded([&] { node = stepprof::bridge::whereabouts().place.rank; });
    }
    return node;
}

int stepprof_tau_thread() noexcept {
    static constinit thread_local int number = -1;
    if (number < 0) {
        number = gettid() == getpid() ? 0 : ++other_threads;
    }
    return number;
}

void stepprof_tau_lacks(const char* macro) noexcept {
    guarded([macro] {
        stepprof::bridge::warn(
            (std::string{text_of(macro)} + " has no effect under stepprof").c_str());
    });
}

const char* stepprof_tau_type_name(const char* mangled) noexcept {
    const char* name = mangled;
    guarded([&] { name = type_names.find_or_add(text_of(mangled), demangle).readable.c_str(); });
    return name;
}
