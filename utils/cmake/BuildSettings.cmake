# How every target of the project is compiled, and where it goes.

include(GNUInstallDirs)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wsign-conversion)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12[.]")
    add_compile_options(-Wno-restrict) # It fires inside std::string (GCC bug 105329).
endif()
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    add_compile_options(-Wno-deprecated-declarations) # It fires inside GCC 12's std::stable_sort.
endif()
# A parent project that has chosen no build type still wants a fast profiler.
add_compile_options($<$<CONFIG:>:-O2>)
if(STEPPROF_WARNINGS_AS_ERRORS)
    add_compile_options(-Werror)
endif()
if(STEPPROF_SANITIZE)
    add_compile_options(-fsanitize=${STEPPROF_SANITIZE} -fno-sanitize-recover=all
                        -fno-omit-frame-pointer $<$<CXX_COMPILER_ID:GNU>:-Wno-tsan>)
    add_link_options(-fsanitize=${STEPPROF_SANITIZE})
endif()

# Intel's processors from Skylake to Cascade Lake decode a branch slowly if it touches a 32-byte
# boundary, and the hot paths are full of branches.
include(CheckCXXCompilerFlag)
set(STEPPROF_HOT_OPTIONS -Wa,-mbranches-within-32B-boundaries)
if(CMAKE_CXX_COMPILER_ID MATCHES Clang)
    set(STEPPROF_HOT_OPTIONS -mbranches-within-32B-boundaries)
endif()
check_cxx_compiler_flag(${STEPPROF_HOT_OPTIONS} STEPPROF_CAN_ALIGN_BRANCHES)
if(NOT STEPPROF_CAN_ALIGN_BRANCHES)
    set(STEPPROF_HOT_OPTIONS "")
endif()
# Packing two small fields into a vector takes longer than storing them in turn.
list(APPEND STEPPROF_HOT_OPTIONS -fno-tree-vectorize)

# The library and the command find their helpers by relative paths. The build tree is laid out like
# an installation, so that the same paths work in both.
set(STEPPROF_HELPER_DIR "${CMAKE_INSTALL_LIBEXECDIR}/stepprof")
foreach(folder BIN LIB)
    file(RELATIVE_PATH STEPPROF_${folder}_TO_HELPERS "${CMAKE_INSTALL_FULL_${folder}DIR}"
         "${CMAKE_INSTALL_FULL_LIBEXECDIR}/stepprof")
endforeach()

# Builds a target into its folder of the build tree, and installs it in the same one.
function(stepprof_install target folder)
    # The generator expression keeps a multi-configuration generator from adding a subfolder.
    set(output "$<1:${PROJECT_BINARY_DIR}/${folder}>")
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${output}"
                                               LIBRARY_OUTPUT_DIRECTORY "${output}")
    install(TARGETS ${target} ${ARGN} DESTINATION "${folder}")
endfunction()
