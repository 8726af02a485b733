add_executable(planted-threads planted_threads.c)
target_link_libraries(planted-threads PRIVATE stepprof::stepprof OpenMP::OpenMP_C Threads::Threads)
target_compile_options(planted-threads PRIVATE -g)
if(OMPT_FOUND) # The linter has no omp.h of its own.
    target_compile_options(planted-threads PRIVATE "SHELL:-idirafter \"${OMPT_INCLUDE_DIR}\"")
endif()

if(EveryMPI_FOUND)
    list(GET EveryMPI_ABIS 0 abi)
    add_executable(planted-ranks planted_ranks.c)
    target_link_libraries(planted-ranks PRIVATE stepprof::stepprof stepprof::${abi} EveryMPI::${abi})
    target_compile_options(planted-ranks PRIVATE -g)
    file(CREATE_LINK "../integration/mpi/${abi}/mpirun" "${CMAKE_CURRENT_BINARY_DIR}/mpirun" SYMBOLIC)
endif()

stepprof_add_tests(diagnosis
    SOURCES ../unit/analysis/diagnosis/faults_test.cpp ../unit/analysis/diagnosis/solver_test.cpp
    LIBRARIES stepprof_diagnosis test_traces)

if(EveryMPI_FOUND)
    foreach(part Stored Experiments Live Delay)
        add_test(NAME diagnose/${part}
                 COMMAND "${STEPPROF_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/diagnose_test.py" ${part})
        set_tests_properties(diagnose/${part} PROPERTIES LABELS diagnosis TIMEOUT 600
                                                         ENVIRONMENT "BUILD=${PROJECT_BINARY_DIR}")
    endforeach()
endif()
