# The header, the CMake package and the pkg-config file. None of them holds the prefix, so an
# installation can be moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/stepprof TYPE INCLUDE)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/stepprof")
install(EXPORT stepprof NAMESPACE stepprof:: FILE stepprof-config.cmake
        DESTINATION "${package_dir}")
write_basic_package_version_file(stepprof-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/stepprof-config-version.cmake" DESTINATION "${package_dir}")

file(RELATIVE_PATH STEPPROF_LIB_TO_INCLUDE "${CMAKE_INSTALL_FULL_LIBDIR}"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
configure_file(utils/cmake/stepprof.pc.in stepprof.pc @ONLY)
install(FILES "${PROJECT_BINARY_DIR}/stepprof.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
