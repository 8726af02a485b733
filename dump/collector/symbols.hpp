#pragma once

#include "dump/model/snapshot.hpp"

#include <functional>

namespace stepprof::collector {

/// Fills in a site's function, file and line, as far as its module's file tells them.
using Locate = std::function<void(model::Site& site)>;

/// It remembers what it has found. symbols_libdw.cpp and symbols_none.cpp each have one.
Locate make_locator();

} // namespace stepprof::collector
