# Each MPI has a folder with its builds of the programs, and an `mpirun` that keeps to this machine.
#
#   unmodified   knows nothing of stepprof
#   annotated    has the macros and no wrappers
#   linked       has both
set(program_sources programs/jobs.c programs/main.c programs/messages.c programs/requests.c
                    programs/routines.c)

foreach(abi IN LISTS EveryMPI_ABIS)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${abi}")
    cmake_path(GET EveryMPI_${abi}_COMPILER PARENT_PATH tools)
    cmake_path(GET EveryMPI_${abi}_COMPILER FILENAME mpicc)
    foreach(tool mpiexec mpif90)
        string(REPLACE mpicc ${tool} name "${mpicc}")
        set(${tool} "${tools}/${name}")
    endforeach()
    configure_file(mpirun.in "${folder}/mpirun" @ONLY)
    file(CONFIGURE OUTPUT "${folder}/tools" @ONLY
         CONTENT "MPICC=${EveryMPI_${abi}_COMPILER} MPIF90=${mpif90} ABI=${abi}\n")

    foreach(kind unmodified annotated linked)
        set(target ${kind}-${abi})
        add_executable(${target} ${program_sources})
        set_target_properties(${target} PROPERTIES OUTPUT_NAME ${kind} RUNTIME_OUTPUT_DIRECTORY "${folder}")
        # GCC takes MPICH's MPI_STATUSES_IGNORE for an array of no size.
        target_compile_options(${target} PRIVATE -O0 -g $<$<C_COMPILER_ID:GNU>:-Wno-stringop-overflow>)
        if(kind STREQUAL unmodified)
            target_compile_definitions(${target} PRIVATE STEPPROF_DISABLE)
            target_include_directories(${target} PRIVATE "${PROJECT_SOURCE_DIR}/include")
        else()
            target_link_libraries(${target} PRIVATE
                $<IF:$<STREQUAL:${kind},linked>,stepprof::${abi},stepprof::stepprof>)
        endif()
        target_link_libraries(${target} PRIVATE EveryMPI::${abi} Threads::Threads)
    endforeach()

    foreach(name summaries waiting)
        add_executable(${name}-${abi} programs/${name}.c)
        set_target_properties(${name}-${abi} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY "${folder}")
        target_compile_options(${name}-${abi} PRIVATE -O0 -g)
        target_link_libraries(${name}-${abi} PRIVATE stepprof::${abi} EveryMPI::${abi} Threads::Threads)
    endforeach()
endforeach()

add_library(skewed-clock MODULE programs/skewed_clock.c)
target_link_libraries(skewed-clock PRIVATE ${CMAKE_DL_LIBS})

stepprof_add_tests(mpi
    SOURCES control_test.cpp envelopes_test.cpp languages_test.cpp launch_test.cpp messages_test.cpp
            analyzer_test.cpp nodes_test.cpp policy_test.cpp real_programs_test.cpp
            summaries_test.cpp waits_test.cpp
    LIBRARIES stepprof_trace test_shell)
list(JOIN EveryMPI_ABIS "," abis)
target_compile_definitions(mpi-tests PRIVATE STEPPROF_ABIS="${abis}")
