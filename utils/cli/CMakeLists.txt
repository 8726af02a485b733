# All of the command but its start, so that the MPI builds of the analyzer need compile only theirs.
add_library(stepprof_commands STATIC
    child.cpp collector_hold.cpp commands.cpp console.cpp crew.cpp experiment.cpp following.cpp
    input.cpp main.cpp mpi_launch.cpp output.cpp output_file.cpp parser.cpp preload.cpp
    program_file.cpp remote.cpp runtime_launch.cpp shared_options.cpp trace_options.cpp
    cc.cpp changes.cpp comm.cpp counters.cpp ctl.cpp diff.cpp efficiency.cpp export.cpp info.cpp
    pack.cpp policy.cpp report.cpp rules.cpp run.cpp select.cpp speedup.cpp view.cpp waits.cpp
    watch.cpp)
add_executable(stepprof_cli start.cpp)
add_executable(stepprof::cli ALIAS stepprof_cli)
set_target_properties(stepprof_cli PROPERTIES OUTPUT_NAME stepprof EXPORT_NAME cli)
add_subdirectory(compile)
add_subdirectory(contract)
add_subdirectory(diagnose)
add_subdirectory(help)
target_link_libraries(stepprof_commands PUBLIC stepprof_analysis stepprof_arena stepprof_compile
                                        stepprof_policy stepprof_trace stepprof_viewer CLI11::CLI11)
target_link_libraries(stepprof_commands PUBLIC stepprof_contract_commands stepprof_diagnose_command
                                        stepprof_help)
target_link_libraries(stepprof_cli PRIVATE stepprof_commands)
add_dependencies(stepprof_cli stepprof stepprof-io stepprof-locks)
stepprof_install(stepprof_cli "${CMAKE_INSTALL_BINDIR}" EXPORT stepprof)

set(wrapped "")
foreach(abi IN LISTS EveryMPI_ABIS)
    list(GET EveryMPI_${abi}_SONAMES 0 soname)
    list(APPEND wrapped ${soname})

    add_executable(stepprof-analyzer-${abi} start_mpi.cpp)
    target_link_libraries(stepprof-analyzer-${abi} PRIVATE stepprof_commands EveryMPI::${abi})
    stepprof_install(stepprof-analyzer-${abi} "${STEPPROF_HELPER_DIR}")
    add_dependencies(stepprof_cli stepprof-preload stepprof-analyzer-${abi})
endforeach()
list(JOIN wrapped "," wrapped)
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(stepprof_commands PUBLIC
    STEPPROF_VERSION="${PROJECT_VERSION}" STEPPROF_WRAPPED_MPIS="${wrapped}"
    STEPPROF_BIN_TO_HELPERS="${STEPPROF_BIN_TO_HELPERS}" STEPPROF_BIN_TO_LIB="${bin_to_lib}"
    STEPPROF_LIBOMP="${OMPT_RUNTIME}" STEPPROF_LIBRARY="$<TARGET_SONAME_FILE_NAME:stepprof>")

if(OMPT_FOUND)
    add_dependencies(stepprof_cli stepprof-openmp)
endif()
