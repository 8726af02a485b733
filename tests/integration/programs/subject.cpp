#include "subject.hpp"

#include <chrono>
#include <cstdio>
#include <map>
#include <thread>

#include <unistd.h>

namespace subject {
namespace {

std::map<std::string, Scenario>& scenarios() {
    static std::map<std::string, Scenario> all;
    return all;
}

} // namespace

bool add_scenario(const char* name, Scenario scenario) {
    return scenarios().emplace(name, scenario).second;
}

void expect(bool condition, const char* what) {
    if (!condition) {
        std::fprintf(stderr, "subject: expected %s\n", what);
        _exit(70);
    }
}

void work(int calls) {
    for (int call = 0; call < calls; ++call) {
        STEPPROF_SCOPE("work");
    }
}

void sleep_ms(int milliseconds) {
    std::this_thread::sleep_for(std::chrono::milliseconds{milliseconds});
}

void pause_at(const std::string& name) {
    std::puts(name.c_str());
    std::fflush(stdout);
    for (int waited = 0; access(name.c_str(), F_OK) != 0; ++waited) {
        EXPECT(waited < 60'000);
        sleep_ms(2);
    }
}

} // namespace subject

int main(int count, char** values) {
    EXPECT(count > 1 && subject::scenarios().contains(values[1]));
    subject::scenarios()[values[1]](
        count > 2 ? static_cast<int>(std::strtol(values[2], nullptr, 10)) : 0);
}
