include("${CMAKE_CURRENT_LIST_DIR}/stepprof-targets.cmake")
if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.21)
    include("${CMAKE_CURRENT_LIST_DIR}/stepprof-mpi.cmake")
endif()
