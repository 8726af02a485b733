add_executable(viewer-stepper stepper.c)
target_link_libraries(viewer-stepper PRIVATE stepprof::stepprof)

add_executable(viewer-scripted-run scripted_run.cpp)
target_link_libraries(viewer-scripted-run PRIVATE test_traces)

add_test(NAME "viewer/tools" COMMAND "${PROJECT_SOURCE_DIR}/utils/packages/node_tools.sh")
# One test, since starting the browser takes longer than most checks do.
add_test(NAME "viewer/in a browser"
         COMMAND node "${CMAKE_CURRENT_SOURCE_DIR}/run.js" "${PROJECT_BINARY_DIR}"
                 "$<IF:$<BOOL:${Httplib_FOUND}>,with-server,without-server>")
set_tests_properties("viewer/tools" PROPERTIES FIXTURES_SETUP node-tools LABELS viewer)
set_tests_properties("viewer/in a browser" PROPERTIES FIXTURES_REQUIRED node-tools LABELS viewer
                                                      TIMEOUT 600)
