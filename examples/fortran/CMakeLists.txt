# A project of its own, since stepprof itself needs no Fortran compiler.
cmake_minimum_required(VERSION 3.22)
project(wave LANGUAGES Fortran)

find_package(stepprof REQUIRED)

add_executable(wave wave.f90)
target_link_libraries(wave PRIVATE stepprof::fortran)
