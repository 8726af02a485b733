# The programs that the tests profile.

add_executable(subject fault_scenarios.cpp load_scenarios.cpp process_scenarios.cpp
                       region_scenarios.cpp signal_scenarios.cpp subject.cpp thread_scenarios.cpp)
target_compile_options(subject PRIVATE -O1)
target_include_directories(subject PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(subject PRIVATE stepprof::stepprof Threads::Threads ${CMAKE_DL_LIBS})

foreach(name one two)
    add_library(plugin-${name} MODULE plugin.c)
    target_compile_definitions(plugin-${name} PRIVATE PLUGIN_NAME="${name}")
    target_link_libraries(plugin-${name} PRIVATE stepprof::stepprof)
endforeach()
add_library(no-locks MODULE no_locks.c)
add_library(lying-disk MODULE lying_disk.c)

add_executable(teams teams.c)
target_link_libraries(teams PRIVATE stepprof::stepprof OpenMP::OpenMP_C)

add_subdirectory(runtimes)

add_executable(odd-clock odd_clock.c)
target_link_libraries(odd-clock PRIVATE stepprof::stepprof)

add_executable(no-malloc no_malloc.c)
target_link_libraries(no-malloc PRIVATE stepprof::stepprof)

if(PAPI_FOUND)
    add_executable(own-libraries own_libraries.c)
    target_link_libraries(own-libraries PRIVATE stepprof::stepprof PAPI::PAPI ${STEPPROF_HDF5_TARGET})
endif()

configure_file(api.c api.cpp COPYONLY)
foreach(suffix "" -disabled)
    add_executable(api-c${suffix} api.c)
    add_executable(api-cxx${suffix} "${CMAKE_CURRENT_BINARY_DIR}/api.cpp")
    foreach(program api-c${suffix} api-cxx${suffix})
        # The oldest languages that the header is for.
        set_target_properties(${program} PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11)
        if(suffix)
            target_compile_definitions(${program} PRIVATE STEPPROF_DISABLE)
            target_include_directories(${program} PRIVATE "${PROJECT_SOURCE_DIR}/include")
        else()
            target_link_libraries(${program} PRIVATE stepprof::stepprof)
        endif()
    endforeach()
endforeach()

configure_file(tau_macros.c tau_macros.cpp COPYONLY)
add_executable(tau-c tau_macros.c)
add_executable(tau-cxx "${CMAKE_CURRENT_BINARY_DIR}/tau_macros.cpp")
add_executable(tau-classes tau_classes.cpp)
set_target_properties(tau-c tau-cxx PROPERTIES C_STANDARD 99 C_EXTENSIONS OFF CXX_STANDARD 11)
foreach(program tau-c tau-cxx tau-classes)
    target_compile_options(${program} PRIVATE -O0)
    target_link_libraries(${program} PRIVATE stepprof::tau Threads::Threads)
endforeach()

# An installation whose collector has a disk that can be made full or slow.
set(faulty "${CMAKE_CURRENT_BINARY_DIR}/faulty")
add_executable(faulty-collector faulty_disk.cpp $<TARGET_OBJECTS:stepprof-collector>)
target_link_libraries(faulty-collector PRIVATE stepprof_collector)
target_link_options(faulty-collector PRIVATE "LINKER:--wrap=write,--wrap=fsync")
set_target_properties(faulty-collector PROPERTIES OUTPUT_NAME stepprof-collector
                      RUNTIME_OUTPUT_DIRECTORY "${faulty}/${STEPPROF_HELPER_DIR}")
add_custom_target(faulty-installation ALL
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_FILE:stepprof>
            "${faulty}/${CMAKE_INSTALL_LIBDIR}/$<TARGET_SONAME_FILE_NAME:stepprof>"
    COMMAND "${CMAKE_COMMAND}" -E copy_if_different $<TARGET_FILE:stepprof_cli>
            "${faulty}/${CMAKE_INSTALL_BINDIR}/stepprof")
add_dependencies(faulty-installation faulty-collector stepprof stepprof_cli)
