# What a user reads before running anything: help, manual pages, completion and the docs' commands.

foreach(name completion docs flags manual)
    add_test(NAME usage/${name}
             COMMAND "${STEPPROF_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
    set_tests_properties(usage/${name} PROPERTIES LABELS usage TIMEOUT 600
                                                  ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}")
endforeach()

if(EveryMPI_FOUND)
    list(GET EveryMPI_ABIS 0 abi)
    add_executable(any-solver any_solver.c)
    target_link_libraries(any-solver PRIVATE stepprof::stepprof stepprof::${abi} EveryMPI::${abi})
    file(CREATE_LINK "../integration/mpi/${abi}" "${CMAKE_CURRENT_BINARY_DIR}/mpi" SYMBOLIC)
    add_test(NAME "usage/the quick pages are run"
             COMMAND "${STEPPROF_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/rehearse.py"
                     docs/compiling.md docs/rules.md docs/waits.md)
    set_tests_properties("usage/the quick pages are run" PROPERTIES LABELS usage TIMEOUT 600
                                                         ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}")
endif()
