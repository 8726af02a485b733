# TAU's macros, over the public interface and the bridge.

add_library(stepprof-tau SHARED
    dumps.cpp events.cpp groups.cpp metadata.cpp process.cpp stack.cpp timer.cpp variables.cpp)
add_library(stepprof::tau ALIAS stepprof-tau)
target_include_directories(stepprof-tau INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include/stepprof/tau>
    $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}/stepprof/tau>)
# TAU's compiler wrappers define it, and programs put their instrumentation behind it.
target_compile_definitions(stepprof-tau INTERFACE PROFILING_ON)
target_compile_options(stepprof-tau PRIVATE ${STEPPROF_HOT_OPTIONS})
target_link_libraries(stepprof-tau PUBLIC stepprof PRIVATE stepprof_base Threads::Threads)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(stepprof-tau PRIVATE "LINKER:--version-script=${exports},-z,nodelete,-z,now")
set_target_properties(stepprof-tau PROPERTIES SOVERSION 1 EXPORT_NAME tau INSTALL_RPATH "$ORIGIN"
                                              LINK_DEPENDS "${exports}")
stepprof_install(stepprof-tau "${CMAKE_INSTALL_LIBDIR}" EXPORT stepprof)
