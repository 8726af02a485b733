find_package(Catch2 REQUIRED)
find_package(OpenMP REQUIRED COMPONENTS C CXX)
include(Catch)

if(TARGET Catch2::Catch2WithMain AND Catch2_VERSION VERSION_GREATER_EQUAL 3)
    add_library(test_main INTERFACE)
    target_link_libraries(test_main INTERFACE Catch2::Catch2WithMain)
else()
    add_library(test_main STATIC support/catch2_main.cpp)
    target_link_libraries(test_main PUBLIC Catch2::Catch2)
    target_compile_options(test_main PRIVATE -O0)
endif()

target_compile_definitions(test_main INTERFACE STEPPROF_SOURCE_DIR="${PROJECT_SOURCE_DIR}"
                                               STEPPROF_BINARY_DIR="${PROJECT_BINARY_DIR}")
# Optimising the test macros takes far longer than it saves.
target_compile_options(test_main INTERFACE -O0)

# A Catch2 program, each of whose cases becomes a test with the program's name as its label.
function(stepprof_add_tests name)
    cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
    add_executable(${name}-tests ${test_SOURCES})
    target_link_libraries(${name}-tests PRIVATE test_main ${test_LIBRARIES})
    set_target_properties(${name}-tests PROPERTIES UNITY_BUILD ${STEPPROF_JOIN_FILES}
                                                   UNITY_BUILD_BATCH_SIZE 0)
    catch_discover_tests(${name}-tests TEST_PREFIX "${name}/"
                         PROPERTIES LABELS ${name} TIMEOUT 600 SKIP_REGULAR_EXPRESSION "SKIPPED:")
endfunction()

add_library(test_process STATIC support/scripted_process.cpp)
target_link_libraries(test_process PUBLIC stepprof_core stepprof_collector)
target_compile_options(test_process PRIVATE -O0)

stepprof_add_tests(concurrency SOURCES unit/concurrency_test.cpp LIBRARIES test_process)

stepprof_add_tests(runtime
    SOURCES fuzz/collector_fuzzers.cpp unit/dump/batcher_test.cpp unit/dump/control_test.cpp
            unit/dump/cut_test.cpp unit/libprof/switches_test.cpp
            unit/dump/trace_test.cpp unit/dump/window_test.cpp unit/libprof/budget_test.cpp
            unit/libprof/names_test.cpp unit/libprof/recorder_test.cpp
            unit/libprof/reference_model_test.cpp unit/libprof/tally_test.cpp
            unit/pmpi/handle_table_test.cpp unit/pmpi/receive_order_test.cpp
            unit/pmpi/job_profile_test.cpp ../pmpi/job_profile.cpp
    LIBRARIES test_process)

# Unlike the tests it is optimised, for the simulations.
add_library(test_models STATIC support/foreign_samples.cpp support/simulation.cpp support/snapshots.cpp)
target_link_libraries(test_models PUBLIC stepprof_analysis)

stepprof_add_tests(unit
    SOURCES fuzz/every_analysis.cpp fuzz/foreign_fuzzers.cpp fuzz/snapshot_fuzzer.cpp
            unit/analysis/changes_test.cpp unit/analysis/derived_test.cpp
            unit/analysis/diff_test.cpp unit/analysis/efficiency_test.cpp
            unit/analysis/estimates_test.cpp unit/utils/filter_test.cpp
            unit/analysis/follower_test.cpp unit/analysis/foreign_test.cpp
            fuzz/rules_fuzzer.cpp unit/analysis/fuzzy/inference_test.cpp
            unit/analysis/fuzzy/language_test.cpp unit/analysis/fuzzy/library_test.cpp
            unit/analysis/parts_test.cpp unit/analysis/policy_test.cpp
            unit/analysis/profile_test.cpp unit/analysis/public_series_test.cpp
            unit/analysis/render_test.cpp unit/analysis/speedup_test.cpp
            unit/analysis/statistics_test.cpp unit/analysis/traffic_test.cpp
            unit/dump/snapshot_file_test.cpp unit/layering_test.cpp unit/utils/base_test.cpp
            unit/utils/function_names_test.cpp unit/dump/reducer_test.cpp
    LIBRARIES stepprof_collector stepprof_policy stepprof_signature test_models stepprof::fuzzy)

add_library(test_traces STATIC support/scripted_trace.cpp)
target_link_libraries(test_traces PUBLIC stepprof_trace test_models)
target_compile_options(test_traces PRIVATE -O0)

stepprof_add_tests(merging
    SOURCES fuzz/trace_fuzzer.cpp integration/trace_commands_test.cpp
            unit/analysis/trace/clock_test.cpp unit/analysis/trace/reader_test.cpp
            unit/analysis/trace/timeline_test.cpp unit/analysis/trace/waits_test.cpp
    LIBRARIES test_traces test_shell)

add_subdirectory(integration)
add_subdirectory(bench)
add_subdirectory(contracts)
add_subdirectory(diagnosis)
add_subdirectory(usage)
add_subdirectory(viewer)
add_executable(ordering-stress long/ordering_stress.cpp)
target_link_libraries(ordering-stress PRIVATE stepprof_core)
