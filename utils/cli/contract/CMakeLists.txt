add_library(stepprof_contract_commands OBJECT
    ../clusters.cpp check.cpp learn.cpp probe.cpp project.cpp reaction.cpp)
target_link_libraries(stepprof_contract_commands PUBLIC stepprof_contract Threads::Threads)
