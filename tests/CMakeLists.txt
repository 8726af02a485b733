find_package(OpenMP REQUIRED COMPONENTS C CXX)
add_subdirectory(bench)
