#pragma once

#include <string_view>

namespace stepprof {

/// With an actuator's name after it, the user value that records the actuator in each interval.
inline constexpr std::string_view kActuatorPrefix = "actuator:";

} // namespace stepprof
