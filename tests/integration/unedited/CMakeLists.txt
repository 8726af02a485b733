# A project that knows nothing of stepprof.
cmake_minimum_required(VERSION 3.22)
project(unedited LANGUAGES C Fortran)

add_library(vectors STATIC vectors.c)
add_executable(length length.c)
target_link_libraries(length PRIVATE vectors)

add_executable(rod ../../../examples/unedited/rod.f90)
