# One library of wrappers for each MPI, from the same sources.

foreach(abi IN LISTS EveryMPI_ABIS)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/${abi}")
    set(generated "${folder}/c.cpp" "${folder}/fortran.cpp")
    add_custom_command(OUTPUT ${generated} "${folder}/symbols.txt" VERBATIM
        DEPENDS calls.txt traced_calls.txt generate_wrappers.cmake ${EveryMPI_${abi}_FILES}
        COMMAND "${CMAKE_COMMAND}" "-DCOMPILER=${CMAKE_C_COMPILER}" "-DNM=${CMAKE_NM}"
                "-DINCLUDES=${EveryMPI_${abi}_INCLUDES}" "-DFILES=${EveryMPI_${abi}_FILES}"
                "-DSONAMES=${EveryMPI_${abi}_SONAMES}" "-DOUTPUT=${folder}"
                -P "${CMAKE_CURRENT_SOURCE_DIR}/generate_wrappers.cmake")
    add_custom_target(stepprof_${abi}_sources DEPENDS ${generated})
    set_source_files_properties(${generated} PROPERTIES COMPILE_OPTIONS
                                "-Wno-deprecated-declarations;$<$<CONFIG:Release>:-O2>")

    set(target stepprof-${abi})
    add_library(${target} SHARED ${generated} clock_offset.cpp delegates.cpp from_fortran.cpp
                job_profile.cpp reduction.cpp sizes.cpp start_up.cpp summary_api.cpp
                summary_file.cpp tracing.cpp world.cpp)
    add_library(stepprof::${abi} ALIAS ${target})
    add_dependencies(${target} stepprof_${abi}_sources)
    target_include_directories(${target} PRIVATE ${abi})
    target_compile_options(${target} PRIVATE -fno-plt ${STEPPROF_HOT_OPTIONS})
    target_link_libraries(${target} PUBLIC stepprof PRIVATE stepprof_base EveryMPI::${abi} ${CMAKE_DL_LIBS})
    target_link_options(${target} PRIVATE
        "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map,-z,nodelete")
    list(GET EveryMPI_${abi}_SONAMES 0 soname)
    set_target_properties(${target} PROPERTIES SOVERSION 1 EXPORT_NAME ${abi} INSTALL_RPATH "$ORIGIN"
                          STEPPROF_MPI_SONAME "${soname}" EXPORT_PROPERTIES STEPPROF_MPI_SONAME)
    stepprof_install(${target} "${CMAKE_INSTALL_LIBDIR}" EXPORT stepprof)
endforeach()

add_subdirectory(preload)
