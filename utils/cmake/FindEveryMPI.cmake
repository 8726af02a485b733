# Finds Open MPI and MPICH side by side, which FindMPI cannot, by asking their compiler wrappers.
# STEPPROF_MPI_COMPILERS lists the wrappers to ask; the first of each family counts.
#
# EveryMPI_ABIS lists what was found, as openmpi or mpich. Each has a target EveryMPI::<abi>, and:
#   EveryMPI_<abi>_COMPILER   its mpicc
#   EveryMPI_<abi>_INCLUDES   its include directories
#   EveryMPI_<abi>_FILES      its C library, and then its Fortran ones
#   EveryMPI_<abi>_SONAMES    the names under which programs load those, which identify the ABI

set(STEPPROF_MPI_COMPILERS "" CACHE STRING "The mpicc of each MPI to wrap; by default, all found")

function(every_mpi_soname library result)
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${library}" OUTPUT_VARIABLE headers ERROR_QUIET)
    string(REGEX MATCH "SONAME +([^\n]+)" found "${headers}")
    set(${result} "${CMAKE_MATCH_1}" PARENT_SCOPE)
endfunction()

# The values of a flag such as -I in a command line.
function(every_mpi_values flag words result)
    list(FILTER words INCLUDE REGEX "^${flag}.")
    list(TRANSFORM words REPLACE "^${flag}" "")
    set(${result} "${words}" PARENT_SCOPE)
endfunction()

function(every_mpi_examine compiler)
    execute_process(COMMAND "${compiler}" -show OUTPUT_VARIABLE line ERROR_QUIET)
    separate_arguments(words UNIX_COMMAND "${line}")
    every_mpi_values(-I "${words}" includes)
    every_mpi_values(-L "${words}" folders)
    find_file(header mpi.h HINTS ${includes} NO_CACHE NO_DEFAULT_PATH)
    if(NOT header)
        return()
    endif()
    file(STRINGS "${header}" marks REGEX "^# *define +(OPEN_MPI|MPICH_VERSION) ")
    if(marks MATCHES OPEN_MPI)
        set(abi openmpi)
        set(fortran_names mpi_mpifh mpi_usempif08)
    elseif(marks)
        set(abi mpich)
        set(fortran_names mpichfort mpifort)
    else()
        return()
    endif()
    every_mpi_values(-l "${words}" names)
    list(FILTER names INCLUDE REGEX "^mpi")
    find_library(core NAMES ${names} HINTS ${folders} NO_CACHE)
    if(core)
        every_mpi_soname("${core}" sonames)
    endif()
    if(NOT sonames OR abi IN_LIST EveryMPI_ABIS)
        return()
    endif()

    # The link libmpi.so may lead to whichever MPI is the system's default at the time.
    file(REAL_PATH "${core}" files)
    cmake_path(GET files PARENT_PATH folder)
    foreach(name IN LISTS fortran_names)
        file(GLOB versions "${folder}/lib${name}.so.*")
        list(POP_FRONT versions library)
        if(library)
            every_mpi_soname("${library}" soname)
            list(APPEND files "${library}")
            list(APPEND sonames "${soname}")
        endif()
    endforeach()

    list(GET files 0 core)
    add_library(EveryMPI::${abi} UNKNOWN IMPORTED)
    set_target_properties(EveryMPI::${abi} PROPERTIES IMPORTED_LOCATION "${core}"
                          INTERFACE_INCLUDE_DIRECTORIES "${includes}"
                          INTERFACE_COMPILE_DEFINITIONS "OMPI_SKIP_MPICXX;MPICH_SKIP_MPICXX")
    set(EveryMPI_ABIS ${EveryMPI_ABIS} ${abi} PARENT_SCOPE)
    set(EveryMPI_${abi}_COMPILER "${compiler}" PARENT_SCOPE)
    set(EveryMPI_${abi}_INCLUDES "${includes}" PARENT_SCOPE)
    set(EveryMPI_${abi}_FILES "${files}" PARENT_SCOPE)
    set(EveryMPI_${abi}_SONAMES "${sonames}" PARENT_SCOPE)
endfunction()

set(EveryMPI_ABIS "")
set(candidates ${STEPPROF_MPI_COMPILERS})
if(NOT candidates)
    set(candidates ${MPI_C_COMPILER} mpicc mpicc.openmpi mpicc.mpich)
endif()
foreach(candidate IN LISTS candidates)
    unset(every_mpi_compiler)
    find_program(every_mpi_compiler "${candidate}" NO_CACHE)
    set(before "${EveryMPI_ABIS}")
    if(every_mpi_compiler)
        every_mpi_examine("${every_mpi_compiler}")
    endif()
    if(STEPPROF_MPI_COMPILERS AND before STREQUAL EveryMPI_ABIS)
        message(FATAL_ERROR "${candidate} is not the mpicc of a further MPI that stepprof can wrap: "
                            "one Open MPI and one MPICH, with shared libraries")
    endif()
endforeach()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(EveryMPI REQUIRED_VARS EveryMPI_ABIS)
