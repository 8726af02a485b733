# The first Python that has h5py and pandas, which need not be the first on the PATH.
if(NOT STEPPROF_PYTHON)
    find_program(python_on_path python3 NO_CACHE)
    foreach(python "${python_on_path}" /usr/bin/python3)
        execute_process(COMMAND "${python}" -c "import h5py, pandas" RESULT_VARIABLE failed ERROR_QUIET)
        if(failed EQUAL 0)
            set(STEPPROF_PYTHON "${python}" CACHE FILEPATH "A Python with h5py and pandas")
            break()
        endif()
    endforeach()
endif()
if(NOT STEPPROF_PYTHON)
    message(FATAL_ERROR "The tests need a Python with h5py and pandas; set STEPPROF_PYTHON")
endif()

add_subdirectory(programs)

add_library(test_shell STATIC ../support/shell.cpp)
target_link_libraries(test_shell PUBLIC test_main stepprof_base nlohmann_json::nlohmann_json)
target_compile_definitions(test_shell PRIVATE STEPPROF_PYTHON="${STEPPROF_PYTHON}")

stepprof_add_tests(recording
    SOURCES api_test.cpp collector_faults_test.cpp control_test.cpp counters_test.cpp
            dump_test.cpp life_cycle_test.cpp reduce_test.cpp selection_test.cpp
            steering_faults_test.cpp tracing_test.cpp
    LIBRARIES test_shell)
stepprof_add_tests(product
    SOURCES cc_test.cpp
            bad_input_test.cpp command_test.cpp comparison_test.cpp disk_faults_test.cpp
            docs_test.cpp host_program_test.cpp packaging_test.cpp public_profiles_test.cpp
            pack_test.cpp rules_test.cpp stress_test.cpp trust_test.cpp ../compatibility/compatibility_test.cpp
    LIBRARIES test_shell)
stepprof_add_tests(preloads SOURCES runtimes_test.cpp LIBRARIES test_shell)
stepprof_add_tests(bindings SOURCES bindings_test.cpp LIBRARIES test_shell)

add_test(NAME "campaign/a few trials"
         COMMAND "${STEPPROF_PYTHON}" "${CMAKE_CURRENT_SOURCE_DIR}/campaign/campaign.py"
                 "${PROJECT_BINARY_DIR}" --trials 16 --jobs 2)

if(EveryMPI_FOUND)
    add_subdirectory(mpi)
endif()

foreach(variant plain tuned)
    add_test(NAME "example/heat ${variant}" COMMAND heat --variant ${variant} --size 128 --steps 10)
    set_tests_properties("example/heat ${variant}" PROPERTIES PASS_REGULAR_EXPRESSION PASSED
                                                               ENVIRONMENT "STEPPROF_ENABLE=0;OMP_WAIT_POLICY=passive")
endforeach()

add_test(NAME example/furnace COMMAND furnace "${PROJECT_SOURCE_DIR}/examples/furnace/furnace.rules")
