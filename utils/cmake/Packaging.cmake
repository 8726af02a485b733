# The headers, the docs, the Python package, the CMake package and the pkg-config files. None of them
# holds the prefix, so an installation can be moved.

include(CMakePackageConfigHelpers)

install(DIRECTORY include/stepprof TYPE INCLUDE)
if(PROJECT_IS_TOP_LEVEL)
    install(FILES README.md TYPE DOC)
    install(DIRECTORY docs TYPE DOC)
endif()
install(DIRECTORY utils/python/stepprof DESTINATION "${CMAKE_INSTALL_DATADIR}/stepprof/python"
        PATTERN __pycache__ EXCLUDE)

set(package_dir "${CMAKE_INSTALL_LIBDIR}/cmake/stepprof")
install(EXPORT stepprof NAMESPACE stepprof:: FILE stepprof-targets.cmake
        DESTINATION "${package_dir}")
write_basic_package_version_file(stepprof-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES "${PROJECT_BINARY_DIR}/stepprof-config-version.cmake" utils/cmake/stepprof-config.cmake
              utils/cmake/stepprof-fortran.cmake utils/cmake/stepprof-mpi.cmake
        DESTINATION "${package_dir}")
include(stepprof-fortran)
include(stepprof-mpi)

file(RELATIVE_PATH STEPPROF_LIB_TO_INCLUDE "${CMAKE_INSTALL_FULL_LIBDIR}"
     "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
foreach(name stepprof stepprof-fuzzy stepprof-tau)
    configure_file(utils/cmake/${name}.pc.in ${name}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/${name}.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
foreach(abi IN LISTS EveryMPI_ABIS)
    configure_file(utils/cmake/stepprof-abi.pc.in stepprof-${abi}.pc @ONLY)
    install(FILES "${PROJECT_BINARY_DIR}/stepprof-${abi}.pc"
            DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
endforeach()
