// What TAU's macros meet only in C++. As TAU's users do, it takes `string` from TAU's header.

#include <TAU.h>

#include <stepprof/stepprof.h>

#include <stdexcept>

template <class Cell>
struct Grid { // NOLINT(misc-use-internal-linkage): a namespace would show in its name
    void fill() const {
        TAU_TYPE_STRING(type, TAU_CT(*this) + " void");
        TAU_PROFILE("fill()", type, TAU_USER);
    }
};

namespace {

struct Global {
    Global() noexcept { TAU_PROFILE("construct", "", TAU_USER); }
    ~Global() { TAU_PROFILE("destroy", "", TAU_USER); }
} global;

void fail(const string& name) {
    TAU_PROFILE(name + "()", string{}, TAU_USER);
    STEPPROF_SCOPE("native");
    throw std::runtime_error{name};
}

} // namespace

int main() {
    const string name = "solve";
    TAU_START(name);
    Grid<int>{}.fill();
    Grid<double>{}.fill();
    try {
        fail("fail");
    } catch (const std::runtime_error&) {
        TAU_DYNAMIC_PHASE(name, "", TAU_USER);
    }
    TAU_REGISTER_EVENT(length, name + " length");
    TAU_EVENT(length, name.size());
    TAU_METADATA(name, name + "d");
    TAU_STOP(string{"sol"} + "ve");
    TAU_DB_DUMP_PREFIX(name);
}
