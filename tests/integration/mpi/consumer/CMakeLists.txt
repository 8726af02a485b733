# A user's MPI project. It finds MPI after stepprof and links it first, which must not matter.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

find_package(stepprof REQUIRED)
find_package(MPI REQUIRED)
find_package(Threads REQUIRED)

file(GLOB sources ../programs/*.c)
list(FILTER sources EXCLUDE REGEX "skewed_clock|summaries|waiting")
add_executable(app ${sources})
target_link_libraries(app PRIVATE MPI::MPI_C stepprof::mpi Threads::Threads)
