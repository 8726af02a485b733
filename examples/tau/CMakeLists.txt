# How a project of your own builds it. stepprof's own build has it as tau-relaxation.
cmake_minimum_required(VERSION 3.22)
project(relaxation LANGUAGES CXX)

find_package(stepprof REQUIRED)

add_executable(relaxation relaxation.cpp)
target_link_libraries(relaxation PRIVATE stepprof::tau)
