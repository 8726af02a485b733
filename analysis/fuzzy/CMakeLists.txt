# It links only utils/base, so that an application can embed it.
add_library(stepprof_fuzzy_engine STATIC
    defuzzifier.cpp inference.cpp parser.cpp resolver.cpp rule_base.cpp tokens.cpp)
target_link_libraries(stepprof_fuzzy_engine PUBLIC stepprof_base)

add_library(stepprof-fuzzy SHARED c_api.cpp)
add_library(stepprof::fuzzy ALIAS stepprof-fuzzy)
target_include_directories(stepprof-fuzzy PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                                 $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_link_libraries(stepprof-fuzzy PRIVATE stepprof_fuzzy_engine)
set(exports "${CMAKE_CURRENT_SOURCE_DIR}/exports.map")
target_link_options(stepprof-fuzzy PRIVATE "LINKER:--version-script=${exports},--gc-sections")
set_target_properties(stepprof-fuzzy PROPERTIES SOVERSION 1 EXPORT_NAME fuzzy
                                                LINK_DEPENDS "${exports}")
stepprof_install(stepprof-fuzzy "${CMAKE_INSTALL_LIBDIR}" EXPORT stepprof)
