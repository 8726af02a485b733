add_library(fuzzers STATIC
    collector_fuzzers.cpp every_analysis.cpp foreign_fuzzers.cpp rules_fuzzer.cpp snapshot_fuzzer.cpp
    trace_fuzzer.cpp
    ../support/foreign_samples.cpp ../support/scripted_process.cpp ../support/scripted_trace.cpp
    ../support/snapshots.cpp)
target_link_libraries(fuzzers PUBLIC stepprof_signature stepprof_trace stepprof_collector stepprof_core)

foreach(name arena message snapshot trace tau ppk caliper rules)
    add_executable(fuzz-${name} libfuzzer_entry.cpp)
    target_compile_definitions(fuzz-${name} PRIVATE FUZZER=fuzz_${name})
    target_link_libraries(fuzz-${name} PRIVATE fuzzers)
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
endforeach()
