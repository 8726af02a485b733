add_library(stepprof_signature STATIC
    classes.cpp clustering.cpp components.cpp points.cpp pursuit.cpp reader.cpp relevance.cpp
    signature.cpp ../render/classes_document.cpp ../render/classes_table.cpp)
target_link_libraries(stepprof_signature PUBLIC stepprof_analysis PRIVATE Eigen3::Eigen)

# Its matrices are small, and Eigen takes long to compile with its vector code and at -O3.
set_source_files_properties(components.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
                            COMPILE_DEFINITIONS EIGEN_DONT_VECTORIZE COMPILE_OPTIONS -O1)
