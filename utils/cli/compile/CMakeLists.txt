add_library(stepprof_compile OBJECT
    choice.cpp clang.cpp command_line.cpp driver.cpp gcc.cpp gcc_functions.cpp gcc_lists.cpp
    line_markers.cpp toolchain.cpp workshop.cpp)
target_link_libraries(stepprof_compile PRIVATE stepprof_base)

# Users' compilers compile the stub. This target only puts it before our warnings and the linter.
add_library(stepprof_stub OBJECT stub.c)
target_compile_definitions(stepprof_stub PRIVATE STEPPROF_LIBRARY="libstepprof.so.1")
set_target_properties(stepprof_stub PROPERTIES UNITY_BUILD OFF)

configure_file(stub.c "${PROJECT_BINARY_DIR}/${STEPPROF_HELPER_DIR}/stub.c" COPYONLY)
install(FILES stub.c DESTINATION "${STEPPROF_HELPER_DIR}")
