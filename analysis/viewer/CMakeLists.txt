set(web "${CMAKE_CURRENT_SOURCE_DIR}/web")
file(GLOB_RECURSE names CONFIGURE_DEPENDS RELATIVE "${web}" web/*.html web/*.css web/*.js)
list(TRANSFORM names PREPEND "${web}/" OUTPUT_VARIABLE files)
add_custom_command(OUTPUT assets.cpp
    COMMAND "${CMAKE_COMMAND}" "-DFOLDER=${web}" "-DNAMES=${names}" -DOUTPUT=assets.cpp
            -P "${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake"
    DEPENDS embed.cmake ${files} VERBATIM)

add_library(stepprof_viewer STATIC
    base64.cpp comparison_parts.cpp figures.cpp live_data.cpp page.cpp page_data.cpp
    profile_parts.cpp region_table.cpp site.cpp sources.cpp step_grid.cpp step_parts.cpp
    trace_part.cpp traffic_part.cpp
    "${CMAKE_CURRENT_BINARY_DIR}/assets.cpp")
target_link_libraries(stepprof_viewer PUBLIC stepprof_analysis stepprof_trace)
target_sources(stepprof_viewer PRIVATE behaviour.cpp behaviour_parts.cpp)
target_link_libraries(stepprof_viewer PUBLIC stepprof_contract stepprof_diagnosis)

if(Httplib_FOUND)
    target_sources(stepprof_viewer PRIVATE server_httplib.cpp)
    target_link_libraries(stepprof_viewer PRIVATE Httplib::Httplib)
else()
    target_sources(stepprof_viewer PRIVATE server_none.cpp)
endif()

# A change to the page then compiles only its text, and httplib's macros reach no other file.
set_source_files_properties("${CMAKE_CURRENT_BINARY_DIR}/assets.cpp" server_httplib.cpp
                            PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
