#pragma once

// Symbols are hidden by default here, and MPICH's header does not say that its own are not.
#pragma GCC visibility push(default)
#include <mpi.h>
#pragma GCC visibility pop
