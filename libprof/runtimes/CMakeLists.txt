# What `stepprof run` preloads for --io, --locks and --openmp.

file(RELATIVE_PATH helpers_to_lib "${CMAKE_INSTALL_FULL_LIBEXECDIR}/stepprof"
     "${CMAKE_INSTALL_FULL_LIBDIR}")

function(stepprof_add_runtime option)
    set(target stepprof-${option})
    add_library(${target} MODULE unload.cpp ${ARGN})
    target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}")
    # The wrappers define each form of a routine under its own name.
    target_compile_options(${target} PRIVATE -U_FORTIFY_SOURCE -U_FILE_OFFSET_BITS)
    target_link_libraries(${target} PRIVATE stepprof ${CMAKE_DL_LIBS})
    # now: a call from within the loader must not need the loader.
    target_link_options(${target} PRIVATE LINKER:-z,now,-z,nodelete)
    set_target_properties(${target} PROPERTIES PREFIX "" INSTALL_RPATH "$ORIGIN/${helpers_to_lib}")
    stepprof_install(${target} "${STEPPROF_HELPER_DIR}")
endfunction()

stepprof_add_runtime(io io_descriptors.cpp io_streams.cpp wrapped.cpp)
stepprof_add_runtime(locks locks.cpp wrapped.cpp)
# The C library declares these routines noexcept, which would make a cancellation in them fatal.
target_compile_options(stepprof-locks PRIVATE -fno-exceptions)

if(OMPT_FOUND)
    stepprof_add_runtime(openmp gomp_binding.cpp ompt_tool.cpp)
    # The folder also holds Clang's versions of the compiler's own headers.
    target_compile_options(stepprof-openmp PRIVATE "SHELL:-idirafter \"${OMPT_INCLUDE_DIR}\"")
endif()
