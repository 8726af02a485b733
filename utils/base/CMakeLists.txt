# What the runtime uses of this folder links nothing, so that it cannot clash with its host.
add_library(stepprof_base STATIC
    delay.cpp
    file.cpp filter.cpp filter_file.cpp filter_tau.cpp function_names.cpp host.cpp job.cpp
    options.cpp parse.cpp run_directory.cpp selection.cpp tau_metrics.cpp text.cpp toml_tree.cpp)
target_include_directories(stepprof_base SYSTEM PRIVATE "${TOMLPLUSPLUS_INCLUDE_DIR}")
target_include_directories(stepprof_base PUBLIC "${PROJECT_SOURCE_DIR}")
# So that a library can drop the parts of the batch that it does not call.
target_compile_options(stepprof_base PRIVATE -ffunction-sections -fdata-sections)

add_library(stepprof_units STATIC toml_fields.cpp units.cpp)
target_link_libraries(stepprof_units PUBLIC stepprof_base fmt::fmt)
