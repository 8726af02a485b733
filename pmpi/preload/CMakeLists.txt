foreach(abi IN LISTS EveryMPI_ABIS)
    list(JOIN EveryMPI_${abi}_SONAMES "\", \"" sonames)
    string(APPEND library_lists "constexpr const char* ${abi}[]{\"${sonames}\"};\n")
    string(APPEND abi_rows "{\"libstepprof-${abi}.so.1\", ${abi}}, ")
    list(APPEND symbol_lists "${PROJECT_BINARY_DIR}/pmpi/${abi}/symbols.txt")
    list(APPEND generators stepprof_${abi}_sources)
endforeach()
configure_file(abis.cpp.in abis.cpp @ONLY)

set(jumps "${CMAKE_CURRENT_BINARY_DIR}/jumps.cpp")
add_custom_command(OUTPUT "${jumps}" DEPENDS generate_jumps.cmake ${symbol_lists} ${generators} VERBATIM
    COMMAND "${CMAKE_COMMAND}" "-DINPUTS=${symbol_lists}" "-DOUTPUT=${jumps}"
            -P "${CMAKE_CURRENT_SOURCE_DIR}/generate_jumps.cmake")

add_library(stepprof-preload MODULE target.cpp "${CMAKE_CURRENT_BINARY_DIR}/abis.cpp" "${jumps}")
target_include_directories(stepprof-preload PRIVATE "${PROJECT_SOURCE_DIR}")
# The jumps have to be tail calls in every kind of build.
target_compile_options(stepprof-preload PRIVATE -O2 -fno-exceptions -fno-sanitize=all)
target_link_options(stepprof-preload PRIVATE -fno-sanitize=all LINKER:--as-needed)
target_link_libraries(stepprof-preload PRIVATE ${CMAKE_DL_LIBS})
list(TRANSFORM EveryMPI_ABIS PREPEND stepprof- OUTPUT_VARIABLE wrappers)
add_dependencies(stepprof-preload ${wrappers})
stepprof_install(stepprof-preload "${CMAKE_INSTALL_LIBDIR}")
