# It links only utils/base, so that an application can embed it.
add_library(stepprof_fuzzy_engine STATIC
    defuzzifier.cpp inference.cpp parser.cpp resolver.cpp rule_base.cpp tokens.cpp)
target_link_libraries(stepprof_fuzzy_engine PUBLIC stepprof_base)
