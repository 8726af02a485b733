add_library(stepprof_contract STATIC
    checker.cpp contract.cpp contract_file.cpp grading.cpp judge.cpp learning.cpp
    levels.cpp machine.cpp projection.cpp toml_values.cpp verdict.cpp
    ../render/verdicts_document.cpp ../render/verdicts_table.cpp)
target_link_libraries(stepprof_contract PUBLIC stepprof_signature stepprof_fuzzy_engine)
