# Finds the header of OpenMP's tool interface, and LLVM's runtime, which implements it. Sets
# OMPT_INCLUDE_DIR and OMPT_RUNTIME. Set OMPT_ROOT to choose an installation of LLVM.

set(ompt_headers "")
set(ompt_libraries "")
foreach(prefix ${OMPT_ROOT} $ENV{OMPT_ROOT} /usr/lib/llvm-* /usr)
    file(GLOB found "${prefix}/lib*/clang/*/include")
    list(APPEND ompt_headers ${found})
    file(GLOB found "${prefix}/lib")
    list(APPEND ompt_libraries ${found})
endforeach()
find_path(OMPT_INCLUDE_DIR omp-tools.h HINTS ${ompt_headers})
find_library(OMPT_LIBRARY NAMES omp libomp.so.5 NAMES_PER_DIR HINTS ${ompt_libraries})
mark_as_advanced(OMPT_INCLUDE_DIR OMPT_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OMPT REQUIRED_VARS OMPT_LIBRARY OMPT_INCLUDE_DIR)

if(OMPT_FOUND)
    # The link to it belongs to a development package, which the nodes may not have.
    file(REAL_PATH "${OMPT_LIBRARY}" OMPT_RUNTIME)
endif()
