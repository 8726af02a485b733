add_library(stepprof_help OBJECT completion.cpp help.cpp help_text.cpp manual.cpp usage.cpp)
target_link_libraries(stepprof_help PUBLIC stepprof_analysis)
target_compile_definitions(stepprof_help PRIVATE STEPPROF_VERSION="${PROJECT_VERSION}")

set(scripts "${PROJECT_SOURCE_DIR}/utils/completion")
install(FILES "${scripts}/stepprof.bash" RENAME stepprof
        DESTINATION "${CMAKE_INSTALL_DATADIR}/bash-completion/completions")
install(FILES "${scripts}/stepprof.zsh" RENAME _stepprof
        DESTINATION "${CMAKE_INSTALL_DATADIR}/zsh/site-functions")
install(FILES "${scripts}/stepprof.fish"
        DESTINATION "${CMAKE_INSTALL_DATADIR}/fish/vendor_completions.d")

# The command writes its own pages, so it has to run where it is built.
if(CMAKE_CROSSCOMPILING AND NOT CMAKE_CROSSCOMPILING_EMULATOR)
    message(STATUS "The manual pages are left out; `stepprof help --manual DIR` writes them")
    return()
endif()
set(pages "${PROJECT_BINARY_DIR}/${CMAKE_INSTALL_MANDIR}/man1")
add_custom_command(OUTPUT "${pages}/stepprof.1" DEPENDS stepprof_cli VERBATIM
                   COMMAND "${CMAKE_COMMAND}" -E rm -rf "${pages}"
                   COMMAND stepprof_cli help --manual "${pages}")
add_custom_target(stepprof_manual ALL DEPENDS "${pages}/stepprof.1")
install(DIRECTORY "${pages}" TYPE MAN)
