// The program behind `stepprof counters`, apart from it so that the command does not link PAPI.
// It prints "event<TAB>kind<TAB>name<TAB>description" for each event that really counts here, and
// "note<TAB>text" for anything that explains a short list.

#include "libprof/meters/papi_events.hpp"

#include <iostream>

#include <papi.h>

namespace {

using namespace stepprof::runtime;

bool print_if_working(int code, const char* kind) {
    PAPI_event_info_t info{};
    if (PAPI_get_event_info(code, &info) != PAPI_OK) {
        return false;
    }

    const OpenedCounters opened = open_papi_events({info.symbol});
    if (long long total = 0;
        !opened.set || PAPI_read(opened.set->reader().set, &total) != PAPI_OK) {
        return false;
    }
    std::cout << "event\t" << kind << '\t' << info.symbol << '\t' << info.long_descr << '\n';
    return true;
}

int list_presets() {
    int working = 0;
    int code = PAPI_PRESET_MASK;
    for (int status = PAPI_enum_event(&code, PAPI_ENUM_FIRST); status == PAPI_OK;
         status = PAPI_enum_event(&code, PAPI_PRESET_ENUM_AVAIL)) {
        working += print_if_working(code, "preset") ? 1 : 0;
    }
    return working;
}

void list_native_events(int component) {
    int code = PAPI_NATIVE_MASK;
    for (int status = PAPI_enum_cmp_event(&code, PAPI_ENUM_FIRST, component); status == PAPI_OK;
         status = PAPI_enum_cmp_event(&code, PAPI_ENUM_EVENTS, component)) {
        print_if_working(code, "native");
    }
}

} // namespace

int main() {
    auto problem = start_papi();
    if (!problem) {
        problem = why_no_cpu_events();
        if (list_presets() == 0 && !problem) {
            problem = "no preset works: this machine offers no hardware counters, which is usual "
                      "for a virtual one";
        }
        for (int component = 0; component < PAPI_num_components(); ++component) {
            list_native_events(component);
        }
    }
    if (problem) {
        std::cout << "note\t" << *problem << '\n';
    }
}
