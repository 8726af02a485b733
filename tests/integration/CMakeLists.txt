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

add_executable(subject programs/process_scenarios.cpp programs/region_scenarios.cpp
                       programs/subject.cpp programs/thread_scenarios.cpp)
target_link_libraries(subject PRIVATE stepprof::stepprof Threads::Threads)

add_executable(teams programs/teams.c)
target_link_libraries(teams PRIVATE stepprof::stepprof OpenMP::OpenMP_C)

configure_file(programs/api.c api.cpp COPYONLY)
foreach(suffix "" -disabled)
    add_executable(api-c${suffix} programs/api.c)
    add_executable(api-cxx${suffix} "${CMAKE_CURRENT_BINARY_DIR}/api.cpp")
    foreach(program api-c${suffix} api-cxx${suffix})
        # The oldest languages that the header is for.
        set_target_properties(${program} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11)
        if(suffix)
            target_compile_definitions(${program} PRIVATE STEPPROF_DISABLE)
            target_include_directories(${program} PRIVATE "${PROJECT_SOURCE_DIR}/include")
        else()
            target_link_libraries(${program} PRIVATE stepprof::stepprof)
        endif()
    endforeach()
endforeach()

add_library(test_shell STATIC ../support/shell.cpp)
target_link_libraries(test_shell PUBLIC test_main stepprof_base nlohmann_json::nlohmann_json)
target_compile_definitions(test_shell PRIVATE STEPPROF_PYTHON="${STEPPROF_PYTHON}")

stepprof_add_tests(recording
    SOURCES api_test.cpp counters_test.cpp dump_test.cpp life_cycle_test.cpp
    LIBRARIES test_shell)
stepprof_add_tests(product
    SOURCES bad_input_test.cpp command_test.cpp docs_test.cpp packaging_test.cpp stress_test.cpp
    LIBRARIES test_shell)

if(EveryMPI_FOUND)
    add_subdirectory(mpi)
endif()

foreach(variant plain tuned)
    add_test(NAME "example/heat ${variant}" COMMAND heat --variant ${variant} --size 128 --steps 10)
    set_tests_properties("example/heat ${variant}" PROPERTIES PASS_REGULAR_EXPRESSION PASSED
                                                               ENVIRONMENT "STEPPROF_ENABLE=0;OMP_WAIT_POLICY=passive")
endforeach()
