// TAU's metadata.

#include "libprof/tau/guard.hpp"
#include "libprof/tau/stack.hpp"

#include <stepprof/stepprof.h>
#include <stepprof/tau/stepprof_tau_calls.h>

using namespace stepprof::tau;

void Tau_metadata(const char* key, const char* value) {
    guarded([=] { stepprof_metadata(key, value); });
}

void stepprof_tau_context_metadata(const char* key, const char* value) noexcept {
    guarded([=] { stepprof_metadata(in_context(std::string{text_of(key)}).c_str(), value); });
}

void stepprof_tau_iteration_metadata(const char* key, std::int64_t iteration,
                                     const char* value) noexcept {
    guarded([=] {
        const std::string full = std::string{text_of(key)} + "_|_" + std::to_string(iteration);
        stepprof_metadata(full.c_str(), value);
    });
}
