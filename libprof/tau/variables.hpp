#pragma once

namespace stepprof::tau {

/// Suggests PROFILEDIR and TAU_METRICS as recording options, the first time that it is called.
void honour_variables();

} // namespace stepprof::tau
