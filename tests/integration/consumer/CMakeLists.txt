# A user's project, in plain C, that finds stepprof or fetches it.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES C)

if(STEPPROF_URL)
    include(FetchContent)
    FetchContent_Declare(stepprof GIT_REPOSITORY "${STEPPROF_URL}" GIT_TAG main)
    FetchContent_MakeAvailable(stepprof)
else()
    find_package(stepprof 0.1 REQUIRED)
endif()

add_executable(app ../../../examples/minimal.c)
target_link_libraries(app PRIVATE stepprof::stepprof)

add_executable(furnace ../../../examples/furnace/furnace.c)
target_link_libraries(furnace PRIVATE stepprof::fuzzy)
