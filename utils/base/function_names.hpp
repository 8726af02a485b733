#pragma once

// The names of compiled functions, as reports show them and as selections match them.

#include <string>
#include <string_view>
#include <vector>

namespace stepprof {

/// What a symbol is called in its source: "grid::norm(Field const&)", or in Fortran "grid::norm".
/// The copies that an optimiser makes of a function get its name. `source_file` may be empty.
std::string readable_name(std::string_view symbol, std::string_view source_file);

/// Without the return type, the parameters and the qualifiers: "Field<3>::at".
std::string_view without_signature(std::string_view name);

/// "Field::at" for "Field<3>::at", and "label" for "label[abi:cxx11]".
std::string without_template_arguments(std::string_view name);

/// The names between commas, where a name may have commas of its own between brackets.
std::vector<std::string_view> split_names(std::string_view list);

} // namespace stepprof
