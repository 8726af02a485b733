add_executable(minimal minimal.c)
target_link_libraries(minimal PRIVATE stepprof::stepprof)

add_executable(furnace furnace/furnace.c)
target_link_libraries(furnace PRIVATE stepprof::fuzzy)

add_subdirectory(runtimes)

add_executable(tau-relaxation tau/relaxation.cpp)
target_link_libraries(tau-relaxation PRIVATE stepprof::tau)

# As it is without stepprof. The tests compile it again, and unedited/rod.f90, with `stepprof cc`.
add_executable(wave unedited/wave.cpp)

if(EveryMPI_FOUND)
    list(GET EveryMPI_ABIS 0 abi)
    add_executable(balance balance/balance.c)
    target_link_libraries(balance PRIVATE stepprof::stepprof stepprof::${abi} EveryMPI::${abi} m)
    add_executable(tasks tasks/tasks.c)
    target_link_libraries(tasks PRIVATE stepprof::${abi} EveryMPI::${abi})
endif()

find_package(BLAS)
if(BLAS_FOUND AND EveryMPI_FOUND)
    add_executable(lu lu/factor.cpp lu/main.cpp)
    set_target_properties(lu PROPERTIES UNITY_BUILD ${STEPPROF_JOIN_FILES})
    target_link_libraries(lu PRIVATE stepprof::stepprof stepprof::${abi} EveryMPI::${abi} BLAS::BLAS)
else()
    message(STATUS "The LU example is left out, since it needs BLAS and MPI")
endif()

find_package(OpenMP COMPONENTS CXX)
if(NOT OpenMP_CXX_FOUND)
    message(STATUS "The heat and neural-net examples are left out, since the compiler has no OpenMP")
    return()
endif()

add_executable(nnet nnet/nnet.cpp)
target_link_libraries(nnet PRIVATE stepprof::stepprof OpenMP::OpenMP_CXX)

add_library(heat_solver OBJECT heat/cg.cpp heat/main.cpp heat/modes.cpp)
target_link_libraries(heat_solver PUBLIC stepprof::stepprof OpenMP::OpenMP_CXX)

add_executable(heat heat/team_alone.cpp)
target_link_libraries(heat PRIVATE heat_solver)

# A project of your own would link MPI::MPI_CXX and stepprof::mpi. This takes the first MPI that has
# wrappers, which is the one of the mpicc on the PATH.
if(EveryMPI_FOUND)
    list(GET EveryMPI_ABIS 0 abi)
    add_executable(heat-mpi heat/team_mpi.cpp)
    target_compile_options(heat-mpi PRIVATE -g) # For the source lines of its MPI calls.
    target_link_libraries(heat-mpi PRIVATE heat_solver stepprof::${abi} EveryMPI::${abi})
endif()
