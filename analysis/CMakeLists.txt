# Other tools' MPI routines get their categories from the wrappers' table.
set(table "${PROJECT_SOURCE_DIR}/pmpi/calls.txt")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${table}")
file(STRINGS "${table}" rows REGEX "^[^#]")
list(TRANSFORM rows REPLACE " -$" " MpiLocal")
list(TRANSFORM rows REPLACE "^([^ ]+) +([^ ]+).*" "{\"^MPI_(\\1)(_c)?$\", Category::\\2},")
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT mpi_categories.inc CONTENT "@rows@\n" @ONLY)

add_library(stepprof_analysis STATIC
    compare/changes.cpp compare/diff.cpp compare/efficiency.cpp compare/facts.cpp
    compare/judgement.cpp compare/speedup.cpp
    foreign/caliper.cpp foreign/folded_stacks.cpp foreign/import_builder.cpp foreign/importers.cpp
    foreign/mpi_category.cpp foreign/tau_export.cpp foreign/tau_names.cpp foreign/tau_packed.cpp
    foreign/tau_profile.cpp foreign/tau_text.cpp
    plot/changes_plot.cpp plot/chart.cpp plot/diff_plot.cpp plot/speedup_plot.cpp plot/svg.cpp
    query/formula.cpp
    query/answers.cpp query/metric.cpp query/overview.cpp query/profile.cpp query/profile_builder.cpp
    query/pooled_ranks.cpp query/reduced.cpp
    query/proposal.cpp query/rows.cpp query/sampled_rows.cpp
    query/step_series.cpp query/thread_tree.cpp query/traffic.cpp query/trends.cpp
    query/reading.cpp query/section_sums.cpp query/thread_sums.cpp
    render/changes_table.cpp render/comm_table.cpp render/comparison_documents.cpp
    render/control_document.cpp render/control_table.cpp
    render/counter_list.cpp render/diff_markdown.cpp render/diff_table.cpp render/diff_wording.cpp
    render/document.cpp render/documents.cpp render/efficiency_table.cpp render/heat_map.cpp
    render/info_table.cpp render/report_figures.cpp render/report_regions.cpp render/report_table.cpp
    render/speedup_table.cpp render/table.cpp
    render/proposal.cpp render/rules_document.cpp render/rules_table.cpp render/watch_table.cpp
    run/actions.cpp run/follower.cpp run/listing.cpp run/run.cpp run/sequence.cpp
    run/snapshot_reader.cpp
    run/file_choice.cpp run/forked_team.cpp run/packing.cpp run/parts.cpp run/run_file.cpp run/team.cpp
    statistics/growth_model.cpp statistics/patterns.cpp statistics/rank_test.cpp
    statistics/segments.cpp statistics/spikes.cpp)
target_include_directories(stepprof_analysis PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stepprof_analysis PUBLIC stepprof_fuzzy_engine stepprof_hdf5 stepprof_units
                                               nlohmann_json::nlohmann_json ZLIB::ZLIB Threads::Threads)
