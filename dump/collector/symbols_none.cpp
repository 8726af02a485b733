// Without libdw, a call site is known by its module and offset.

#include "dump/collector/symbols.hpp"

namespace stepprof::collector {

Locate make_locator() {
    return [](model::Site& /*site*/) {};
}

} // namespace stepprof::collector
