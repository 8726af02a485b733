# All that needs a trace, its renderers and exporters included.
add_library(stepprof_trace STATIC
    bars.cpp census.cpp clock.cpp files.cpp intervals.cpp lane.cpp load.cpp merge.cpp routine.cpp
    stream.cpp timeline.cpp trace.cpp wait_finder.cpp waits.cpp
    ../foreign/perfetto.cpp
    ../render/timeline_json.cpp ../render/trace_summary.cpp ../render/waits_table.cpp
    ../render/waits_document.cpp)
set_target_properties(stepprof_trace PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(stepprof_trace PUBLIC stepprof_analysis)
if(OTF2_FOUND)
    target_sources(stepprof_trace PRIVATE
        ../foreign/otf2_archive.cpp ../foreign/otf2_definitions.cpp ../foreign/otf2_export.cpp)
    target_link_libraries(stepprof_trace PRIVATE OTF2::OTF2)
else()
    target_sources(stepprof_trace PRIVATE ../foreign/no_otf2.cpp)
endif()
