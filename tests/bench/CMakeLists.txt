# The programs that run.py measures with. They use stepprof as users do, through the shared library.

add_library(bench_pairs_common OBJECT pairs.cpp timer_stepprof.cpp)
target_link_libraries(bench_pairs_common PUBLIC stepprof::stepprof Threads::Threads)
target_include_directories(bench_pairs_common PUBLIC "${PROJECT_SOURCE_DIR}")

add_executable(bench-pairs timer_cycles.cpp threads_plain.cpp)
target_link_libraries(bench-pairs PRIVATE bench_pairs_common)

# With OpenMP linked, stepprof also has to follow the teams.
add_executable(bench-pairs-openmp timer_cycles.cpp threads_openmp.cpp)
target_link_libraries(bench-pairs-openmp PRIVATE bench_pairs_common OpenMP::OpenMP_CXX)

if(PAPI_FOUND)
    add_executable(bench-pairs-papi timer_papi.cpp threads_plain.cpp)
    target_link_libraries(bench-pairs-papi PRIVATE bench_pairs_common PAPI::PAPI)
endif()

find_path(GPTL_INCLUDE_DIR gptl.h)
find_library(GPTL_LIBRARY gptl)
if(GPTL_INCLUDE_DIR AND GPTL_LIBRARY)
    target_sources(bench-pairs-openmp PRIVATE timer_gptl.cpp)
    target_include_directories(bench-pairs-openmp SYSTEM PRIVATE "${GPTL_INCLUDE_DIR}")
    target_link_libraries(bench-pairs-openmp PRIVATE "${GPTL_LIBRARY}")
endif()

find_package(caliper QUIET)
if(caliper_FOUND)
    target_sources(bench-pairs-openmp PRIVATE timer_caliper.cpp)
    target_link_libraries(bench-pairs-openmp PRIVATE caliper)
endif()

# TAU has to be configured with -openmp. Its static library is the quicker one.
find_path(TAU_INCLUDE_DIR Profile/TauAPI.h)
find_library(TAU_LIBRARY tau-openmp)
if(TAU_INCLUDE_DIR AND TAU_LIBRARY)
    target_sources(bench-pairs-openmp PRIVATE timer_tau.cpp)
    # Its headers use what C++20 has removed.
    set_source_files_properties(timer_tau.cpp PROPERTIES COMPILE_OPTIONS -std=c++17)
    target_compile_definitions(bench-pairs-openmp PRIVATE PROFILING_ON TAU_DOT_H_LESS_HEADERS)
    target_include_directories(bench-pairs-openmp SYSTEM PRIVATE "${TAU_INCLUDE_DIR}")
    target_link_libraries(bench-pairs-openmp PRIVATE "${TAU_LIBRARY}")
endif()

foreach(name dumps estimates gaps scale)
    add_executable(bench-${name} ${name}.cpp)
    target_link_libraries(bench-${name} PRIVATE stepprof::stepprof Threads::Threads)
    target_include_directories(bench-${name} PRIVATE "${PROJECT_SOURCE_DIR}")
endforeach()

# It writes a run of any size, for the viewer's benchmark and its tests.
add_executable(bench-synthetic-run synthetic_run.cpp)
target_link_libraries(bench-synthetic-run PRIVATE stepprof_hdf5)

# The same with noisy times, and the floor for reading it.
add_executable(bench-noisy-run noisy_run.cpp)
target_link_libraries(bench-noisy-run PRIVATE stepprof_collector)
add_executable(bench-bare-read bare_read.c)
target_link_libraries(bench-bare-read PRIVATE ${STEPPROF_HDF5_TARGET})

# As uftrace needs it. The benchmark also builds it with `stepprof cc`.
add_executable(bench-hooks hooks.cpp)
target_compile_options(bench-hooks PRIVATE -finstrument-functions)

# These know nothing of stepprof, and get the wrappers as they would from `stepprof run`.
foreach(abi IN LISTS EveryMPI_ABIS)
    add_executable(bench-mpi-${abi} mpi_calls.cpp)
    target_link_libraries(bench-mpi-${abi} PRIVATE EveryMPI::${abi})
    target_include_directories(bench-mpi-${abi} PRIVATE "${PROJECT_SOURCE_DIR}")
endforeach()

# One rank of the jobs of crowds.py.
add_executable(bench-crowd crowd.c crowd_alone.c)
target_link_libraries(bench-crowd PRIVATE stepprof::stepprof)
target_include_directories(bench-crowd PRIVATE "${PROJECT_SOURCE_DIR}")
set(crowd "${STEPPROF_PYTHON}" -B "${CMAKE_CURRENT_SOURCE_DIR}/crowds.py" "${PROJECT_BINARY_DIR}")
foreach(reduction off classes nodes)
    add_test(NAME "crowd/32 processes, --reduce ${reduction}" COMMAND ${crowd} alone 32 4 5 ${reduction})
endforeach()
foreach(abi IN LISTS EveryMPI_ABIS)
    add_executable(bench-crowd-${abi} crowd.c crowd_mpi.c)
    target_link_libraries(bench-crowd-${abi} PRIVATE stepprof::${abi} EveryMPI::${abi})
    target_include_directories(bench-crowd-${abi} PRIVATE "${PROJECT_SOURCE_DIR}")
endforeach()
if(EveryMPI_FOUND)
    add_test(NAME "crowd/8 MPI ranks" COMMAND ${crowd} mpi 8 4 5)
endif()
