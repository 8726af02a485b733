# The programs of runtimes_test.cpp. That compiles openmp_cases.c again with each compiler.

foreach(name io lock openmp)
    add_executable(${name}-cases ${name}_cases.c)
    target_compile_definitions(${name}-cases PRIVATE _GNU_SOURCE)
    target_link_libraries(${name}-cases PRIVATE stepprof::stepprof Threads::Threads)
    set_target_properties(${name}-cases PROPERTIES
                          RUNTIME_OUTPUT_DIRECTORY "$<1:${CMAKE_CURRENT_BINARY_DIR}/..>")
endforeach()
target_link_libraries(openmp-cases PRIVATE OpenMP::OpenMP_C)
if(OMPT_FOUND) # The linter has no omp.h of its own.
    target_compile_options(openmp-cases PRIVATE "SHELL:-idirafter \"${OMPT_INCLUDE_DIR}\"")
endif()
