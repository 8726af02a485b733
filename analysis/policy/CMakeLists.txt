add_library(stepprof_policy STATIC controller.cpp policy.cpp sensor.cpp ../render/policy_turns.cpp)
target_link_libraries(stepprof_policy PUBLIC stepprof_analysis)
