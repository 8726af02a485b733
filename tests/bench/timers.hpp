#pragma once

#include <functional>
#include <string>
#include <vector>

namespace bench {

/// Makes this many start/stop pairs, a multiple of 1,000.
using Shape = void (*)(long pairs);

struct Shapes {
    Shape hot;  ///< One region.
    Shape deep; ///< Ten, nested.
    Shape wide; ///< A thousand siblings.
};

struct Timer {
    std::string name;
    Shapes shapes;
    void (*set_up)() = nullptr;
};

/// Each timer that is linked in adds itself before main().
std::vector<Timer>& timers();

inline bool add_timer(Timer timer) {
    timers().push_back(std::move(timer));
    return true;
}

/// Runs `work` on this thread and another at once.
void on_two_threads(const std::function<void()>& work);

} // namespace bench
