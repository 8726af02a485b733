stepprof_add_tests(contracts
    SOURCES commands_test.cpp ../unit/analysis/contract/classes_test.cpp
            ../unit/analysis/contract/file_test.cpp ../unit/analysis/contract/verdicts_test.cpp
    LIBRARIES stepprof_contract test_models test_shell)

if(EveryMPI_FOUND)
    list(GET EveryMPI_ABIS 0 abi)
    add_executable(farm farm.c)
    target_link_libraries(farm PRIVATE stepprof::${abi} EveryMPI::${abi})
    add_library(slow-machine MODULE ../long/slow_machine.c)
    target_link_libraries(slow-machine PRIVATE EveryMPI::${abi} ${CMAKE_DL_LIBS})
    # The tests and the scorecard find here the mpirun of the examples' MPI.
    file(CREATE_LINK "../integration/mpi/${abi}/mpirun" "${CMAKE_CURRENT_BINARY_DIR}/mpirun" SYMBOLIC)
endif()
if(TARGET lu)
    add_test(NAME "example/lu" COMMAND "${CMAKE_CURRENT_BINARY_DIR}/mpirun" -np 4 $<TARGET_FILE:lu> 250 32)
    set_tests_properties("example/lu" PROPERTIES PASS_REGULAR_EXPRESSION PASSED
                                                 ENVIRONMENT STEPPROF_ENABLE=0)
endif()
