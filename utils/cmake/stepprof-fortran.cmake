# Defines stepprof::fortran in a project that has enabled Fortran. Module files differ between
# compilers, so it is a library of that project's own, which is built if something links it.

function(stepprof_add_fortran)
    if(TARGET stepprof::fortran OR NOT CMAKE_Fortran_COMPILER_LOADED)
        return()
    endif()
    get_target_property(includes stepprof::stepprof INTERFACE_INCLUDE_DIRECTORIES)
    list(GET includes 0 includes)
    string(REGEX REPLACE "^[$]<BUILD_INTERFACE:(.*)>$" "\\1" includes "${includes}")
    set(modules "${CMAKE_CURRENT_BINARY_DIR}/stepprof-modules")

    add_library(stepprof-fortran STATIC EXCLUDE_FROM_ALL "${includes}/stepprof/stepprof.f90"
                "${includes}/stepprof/stepprof_mpi.f90")
    add_library(stepprof::fortran ALIAS stepprof-fortran)
    target_include_directories(stepprof-fortran PUBLIC "${modules}")
    target_link_libraries(stepprof-fortran PUBLIC stepprof::stepprof)
    set_target_properties(stepprof-fortran PROPERTIES Fortran_MODULE_DIRECTORY "${modules}"
                          Fortran_FORMAT FREE POSITION_INDEPENDENT_CODE ON)
endfunction()

# The project may enable Fortran before it asks for stepprof or after.
if(CMAKE_FIND_PACKAGE_NAME STREQUAL "stepprof")
    stepprof_add_fortran()
    if(CMAKE_VERSION VERSION_GREATER_EQUAL 3.19)
        cmake_language(DEFER CALL stepprof_add_fortran)
    endif()
elseif(NOT PROJECT_IS_TOP_LEVEL)
    # In the parent's directory it gets the parent's compile options, and not those for our C++.
    get_directory_property(parent PARENT_DIRECTORY)
    cmake_language(DEFER DIRECTORY "${parent}" CALL stepprof_add_fortran)
endif()
