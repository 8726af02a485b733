add_executable(stepprof_cli
    child.cpp collector_hold.cpp commands.cpp console.cpp experiment.cpp main.cpp mpi_launch.cpp
    following.cpp parser.cpp preload.cpp program_file.cpp remote.cpp runtime_launch.cpp shared_options.cpp
    trace_options.cpp
    cc.cpp changes.cpp comm.cpp counters.cpp ctl.cpp diff.cpp efficiency.cpp export.cpp info.cpp
    policy.cpp report.cpp rules.cpp run.cpp select.cpp speedup.cpp view.cpp waits.cpp watch.cpp)
add_executable(stepprof::cli ALIAS stepprof_cli)
set_target_properties(stepprof_cli PROPERTIES OUTPUT_NAME stepprof EXPORT_NAME cli)
add_subdirectory(compile)
add_subdirectory(contract)
add_subdirectory(diagnose)
add_subdirectory(help)
target_link_libraries(stepprof_cli PRIVATE stepprof_analysis stepprof_arena stepprof_compile
                                           stepprof_policy stepprof_trace stepprof_viewer CLI11::CLI11)
target_link_libraries(stepprof_cli PRIVATE stepprof_contract_commands stepprof_diagnose_command
                                           stepprof_help)
add_dependencies(stepprof_cli stepprof stepprof-io stepprof-locks)
stepprof_install(stepprof_cli "${CMAKE_INSTALL_BINDIR}" EXPORT stepprof)

set(wrapped "")
foreach(abi IN LISTS EveryMPI_ABIS)
    list(GET EveryMPI_${abi}_SONAMES 0 soname)
    list(APPEND wrapped ${soname})
    add_dependencies(stepprof_cli stepprof-preload)
endforeach()
list(JOIN wrapped "," wrapped)
file(RELATIVE_PATH bin_to_lib "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}")
target_compile_definitions(stepprof_cli PRIVATE
    STEPPROF_VERSION="${PROJECT_VERSION}" STEPPROF_WRAPPED_MPIS="${wrapped}"
    STEPPROF_BIN_TO_HELPERS="${STEPPROF_BIN_TO_HELPERS}" STEPPROF_BIN_TO_LIB="${bin_to_lib}"
    STEPPROF_LIBOMP="${OMPT_RUNTIME}" STEPPROF_LIBRARY="$<TARGET_SONAME_FILE_NAME:stepprof>")

if(OMPT_FOUND)
    add_dependencies(stepprof_cli stepprof-openmp)
endif()
