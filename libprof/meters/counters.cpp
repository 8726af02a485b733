#include "libprof/meters/counters.hpp"

#include "utils/base/host.hpp"

#include <dlfcn.h>

namespace stepprof::runtime {
namespace {

OpenCounters load_module(std::string& reason) {
    const auto path = helper_path(STEPPROF_LIB_TO_HELPERS, kCounterModuleFile);
    if (std::error_code ignored; !std::filesystem::exists(path, ignored)) {
        reason = "this stepprof was built without PAPI";
        return nullptr;
    }
    void* module = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
    void* symbol = module != nullptr ? dlsym(module, kOpenCountersSymbol) : nullptr;
    if (symbol == nullptr) {
        reason = dlerror(); // NOLINT(concurrency-mt-unsafe): glibc keeps it per thread
    }
    return reinterpret_cast<OpenCounters>(symbol);
}

} // namespace

Counters::Counters(std::vector<std::string> names, const char* veto, Complain complain)
    : names_{std::move(names)}, complain_{std::move(complain)} {
    std::string reason = veto != nullptr ? veto : "";
    if (!names_.empty() && veto == nullptr) {
        open_ = load_module(reason);
    }
    if (open_ == nullptr) {
        for (const std::string& name : names_) {
            complain_(name, reason);
        }
    }
}

std::unique_ptr<CounterSet> Counters::open() const {
    OpenedCounters opened;
    if (open_ != nullptr) {
        open_(names_, opened);
    }
    for (std::size_t i = 0; i < opened.problems.size(); ++i) {
        if (!opened.problems[i].empty()) {
            complain_(names_[i], opened.problems[i]);
        }
    }
    return std::move(opened.set);
}

} // namespace stepprof::runtime
