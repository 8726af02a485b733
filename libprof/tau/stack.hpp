#pragma once

#include <string>

namespace stepprof::tau {

/// "name : outer => inner", by the timers that are being recorded on the calling thread. It is just
/// the name where there are none.
std::string in_context(std::string name);

} // namespace stepprof::tau
