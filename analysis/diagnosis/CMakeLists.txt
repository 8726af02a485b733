# The catalogue calls add_<name> for each file in methods/, and the policies are built in.
file(GLOB methods CONFIGURE_DEPENDS methods/*.cpp)
list(TRANSFORM methods REPLACE "^.*/(.*)\\.cpp$" "STEPPROF_METHODS(\\1)" OUTPUT_VARIABLE rows)
list(JOIN rows "\n" rows)
file(CONFIGURE OUTPUT methods.inc CONTENT "@rows@\n" @ONLY)

file(GLOB policies CONFIGURE_DEPENDS policies/*.toml)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${policies})
set(rows "")
foreach(policy IN LISTS policies)
    cmake_path(GET policy STEM name)
    file(READ "${policy}" text)
    string(APPEND rows "{\"${name}\", R\"stepprof(${text})stepprof\"},\n")
endforeach()
file(CONFIGURE OUTPUT policies.inc CONTENT "@rows@" @ONLY)
install(FILES ${policies} DESTINATION "${CMAKE_INSTALL_DATADIR}/stepprof/policies")

add_library(stepprof_diagnosis STATIC
    evidence/course.cpp evidence/crew.cpp evidence/critical_path.cpp evidence/excess.cpp
    evidence/observation.cpp evidence/totals.cpp
    losses/account.cpp losses/charging.cpp losses/hidden_waits.cpp losses/holds.cpp losses/locks.cpp
    losses/serial_sections.cpp losses/transfers.cpp losses/waiting.cpp
    case.cpp catalogue.cpp conclusion.cpp design.cpp detector.cpp environment.cpp finding.cpp fix.cpp
    hypothesis.cpp knowledge.cpp live_search.cpp measuring.cpp parts.cpp region_pattern.cpp
    reservations.cpp solver.cpp stored_runs.cpp wording.cpp
    ../render/findings_document.cpp ../render/findings_table.cpp
    ${methods})
target_include_directories(stepprof_diagnosis PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(stepprof_diagnosis PUBLIC stepprof_trace)
