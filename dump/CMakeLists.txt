add_library(stepprof_arena STATIC
    arena/backlog.cpp arena/channel.cpp arena/cut.cpp arena/journal.cpp
    arena/kept_descriptor.cpp arena/memory.cpp arena/spawn.cpp arena/trace_ring.cpp)
target_link_libraries(stepprof_arena PUBLIC stepprof_base Threads::Threads)

add_library(stepprof_model STATIC
    model/collector_mark.cpp model/control.cpp model/control_folder.cpp model/path_table.cpp
    model/pools.cpp model/run_files.cpp model/snapshot.cpp model/step_spans.cpp model/trace.cpp
    model/word_lines.cpp)
target_link_libraries(stepprof_model PUBLIC stepprof_base fmt::fmt)

add_library(stepprof_hdf5 STATIC
    hdf5/file_image.cpp hdf5/handle.cpp hdf5/packed_table.cpp hdf5/snapshot_file.cpp
    hdf5/chunks.cpp hdf5/pack_file.cpp hdf5/stored_file.cpp hdf5/trace_file.cpp)
target_link_libraries(stepprof_hdf5 PUBLIC stepprof_model PRIVATE ${STEPPROF_HDF5_TARGET})
if(LibDeflate_FOUND)
    target_sources(stepprof_hdf5 PRIVATE hdf5/inflate_libdeflate.cpp)
    target_link_libraries(stepprof_hdf5 PRIVATE LibDeflate::LibDeflate)
else()
    target_sources(stepprof_hdf5 PRIVATE hdf5/inflate_zlib.cpp)
    target_link_libraries(stepprof_hdf5 PRIVATE ZLIB::ZLIB)
endif()

add_library(stepprof_collector STATIC
    collector/actuator_panel.cpp collector/announcer.cpp collector/arrears.cpp
    collector/batcher.cpp collector/classes.cpp collector/reducer.cpp
    collector/description.cpp collector/estimates.cpp collector/history.cpp collector/inbox.cpp
    collector/ledger.cpp collector/node.cpp collector/outlet.cpp collector/perf_rings.cpp
    collector/publisher.cpp collector/regions.cpp collector/sampler.cpp
    collector/segment_builder.cpp collector/server.cpp collector/slice.cpp collector/snapshots.cpp
    collector/source.cpp collector/source_control.cpp collector/switchboard.cpp
    collector/symbols.cpp collector/trace_source.cpp)
set_target_properties(stepprof_collector PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
target_link_libraries(stepprof_collector PUBLIC stepprof_arena stepprof_hdf5)
if(LibDw_FOUND)
    target_sources(stepprof_collector PRIVATE collector/code_file_libdw.cpp)
    target_link_libraries(stepprof_collector PRIVATE LibDw::LibDw)
else()
    target_sources(stepprof_collector PRIVATE collector/code_file_none.cpp)
endif()

add_executable(stepprof-collector collector/main.cpp)
target_link_libraries(stepprof-collector PRIVATE stepprof_collector)
stepprof_install(stepprof-collector "${STEPPROF_HELPER_DIR}")
