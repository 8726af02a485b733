add_library(stepprof_core STATIC
    core/call_tree.cpp core/names.cpp core/recorder.cpp core/recorder_routes.cpp
    core/recorder_skips.cpp core/tracer.cpp)
target_link_libraries(stepprof_core PUBLIC stepprof_arena)

add_library(stepprof SHARED
    bindings/bridge.cpp bindings/bridge_libc.cpp bindings/bridge_openmp.cpp
    bindings/bridge_profile.cpp bindings/c_api.cpp bindings/hooks.cpp
    meters/calibration.cpp meters/counters.cpp
    process/actuators.cpp process/code_names.cpp process/delays.cpp process/dumper.cpp
    process/entry.cpp process/library_extent.cpp process/metadata.cpp process/modules.cpp
    process/session.cpp process/team.cpp process/threads.cpp process/trace_plan.cpp
    process/warnings.cpp)
add_library(stepprof::stepprof ALIAS stepprof)
target_include_directories(stepprof PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                           $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_compile_definitions(stepprof PRIVATE STEPPROF_LIB_TO_HELPERS="${STEPPROF_LIB_TO_HELPERS}")
target_compile_options(stepprof PRIVATE ${STEPPROF_HOT_OPTIONS})
target_link_libraries(stepprof PRIVATE stepprof_core ${CMAKE_DL_LIBS})
# nodelete: threads keep recording, and the process has to be dumped, after a plugin is unloaded.
# now: no symbol is resolved in the middle of an event.
set(exports "${CMAKE_CURRENT_BINARY_DIR}/exports.map")
configure_file(bindings/exports.map.in "${exports}" @ONLY)
target_link_options(stepprof PRIVATE "LINKER:--version-script=${exports},-z,nodelete,-z,now")
set_target_properties(stepprof PROPERTIES SOVERSION 1 LINK_DEPENDS "${exports}")
add_dependencies(stepprof stepprof-collector)
stepprof_install(stepprof "${CMAKE_INSTALL_LIBDIR}" EXPORT stepprof)

add_subdirectory(runtimes)

if(PAPI_FOUND)
    add_library(stepprof_papi STATIC meters/papi_events.cpp)
    target_link_libraries(stepprof_papi PUBLIC stepprof_base PAPI::PAPI Threads::Threads)

    add_library(stepprof-papi MODULE meters/papi_module.cpp)
    set_target_properties(stepprof-papi PROPERTIES PREFIX "")
    add_executable(stepprof-counters meters/papi_list.cpp)
    # CMake leaves a folder inside the project out of an installed program's search path.
    cmake_path(GET PAPI_LIBRARY PARENT_PATH papi_folder)
    foreach(helper stepprof-papi stepprof-counters)
        if(NOT papi_folder IN_LIST CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES)
            set_property(TARGET ${helper} APPEND PROPERTY INSTALL_RPATH "${papi_folder}")
        endif()
        target_link_libraries(${helper} PRIVATE stepprof_papi)
        add_dependencies(stepprof ${helper})
        stepprof_install(${helper} "${STEPPROF_HELPER_DIR}")
    endforeach()
endif()
