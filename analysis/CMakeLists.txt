add_library(stepprof_analysis STATIC
    compare/diff.cpp compare/speedup.cpp
    query/overview.cpp query/profile.cpp query/profile_builder.cpp query/rows.cpp query/traffic.cpp
    query/trends.cpp
    render/comm_table.cpp render/counter_list.cpp render/diff_table.cpp render/document.cpp
    render/documents.cpp render/heat_map.cpp render/info_table.cpp render/report_table.cpp
    render/speedup_table.cpp render/table.cpp render/watch_table.cpp
    run/follower.cpp run/listing.cpp run/run.cpp run/sequence.cpp
    run/snapshot_reader.cpp)
target_link_libraries(stepprof_analysis PUBLIC stepprof_hdf5 stepprof_units
                                               nlohmann_json::nlohmann_json)
