#pragma once

#include "utils/base/category.hpp"

#include <string>

namespace stepprof::foreign {

/// An MPI routine's category by the wrappers' table, and that of user code for any other name.
Category category_by_name(const std::string& name);

} // namespace stepprof::foreign
