# Defines stepprof::mpi: the wrappers for whichever MPI the project uses. That is decided at the end
# of the directory, so the project may find its MPI before stepprof or after.

# The files of the MPI that FindMPI found, or that the compiler itself links.
function(stepprof_mpi_libraries result)
    set(files "")
    foreach(language C CXX Fortran)
        foreach(name IN LISTS MPI_${language}_LIB_NAMES)
            list(APPEND files "${MPI_${name}_LIBRARY}")
        endforeach()
        foreach(name IN LISTS CMAKE_${language}_IMPLICIT_LINK_LIBRARIES)
            if(name MATCHES "^mpi")
                unset(stepprof_file)
                find_library(stepprof_file ${name} NO_CACHE NO_DEFAULT_PATH
                             HINTS ${CMAKE_${language}_IMPLICIT_LINK_DIRECTORIES})
                list(APPEND files "${stepprof_file}")
            endif()
        endforeach()
    endforeach()
    set(${result} "${files}" PARENT_SCOPE)
endfunction()

function(stepprof_choose_mpi)
    stepprof_mpi_libraries(files)
    foreach(file IN LISTS files)
        file(REAL_PATH "${file}" file)
        cmake_path(GET file FILENAME name)
        foreach(wrappers stepprof::openmpi stepprof::mpich)
            if(NOT TARGET ${wrappers})
                continue()
            endif()
            get_target_property(soname ${wrappers} STEPPROF_MPI_SONAME)
            string(FIND "${name}." "${soname}." position)
            if(position EQUAL 0)
                # As an option it comes before the MPI library, whatever order the project gives.
                # And MPI's Fortran library has to stay, though we define all that is used of it.
                set_target_properties(stepprof::mpi PROPERTIES INTERFACE_LINK_LIBRARIES ${wrappers}
                    INTERFACE_LINK_OPTIONS "LINKER:--no-as-needed;$<TARGET_FILE:${wrappers}>")
                return()
            endif()
        endforeach()
    endforeach()
    # CMake's error names this target, and only if something links stepprof::mpi.
    set(missing "stepprof::has-no-wrappers-for-the-MPI-of-this-project")
    if(NOT files)
        set(missing "stepprof::needs-the-project-to-find-MPI")
    endif()
    set_target_properties(stepprof::mpi PROPERTIES INTERFACE_LINK_LIBRARIES ${missing})
endfunction()

if(NOT TARGET stepprof::mpi)
    if(CMAKE_FIND_PACKAGE_NAME STREQUAL "stepprof")
        add_library(stepprof::mpi INTERFACE IMPORTED)
        cmake_language(DEFER CALL stepprof_choose_mpi)
    else()
        add_library(stepprof::mpi INTERFACE IMPORTED GLOBAL)
        cmake_language(DEFER DIRECTORY "${CMAKE_SOURCE_DIR}" CALL stepprof_choose_mpi)
    endif()
endif()
