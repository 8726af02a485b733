# None of these knows of stepprof. They are for `stepprof run --io`, `--locks` and `--openmp`.

add_executable(checkpoint checkpoint.c)

add_executable(journal journal.c)
target_link_libraries(journal PRIVATE Threads::Threads)

find_package(OpenMP COMPONENTS C)
if(OpenMP_C_FOUND)
    add_executable(triangle triangle.c)
    target_compile_options(triangle PRIVATE -g) # For the source lines of its constructs.
    target_link_libraries(triangle PRIVATE OpenMP::OpenMP_C)
endif()
