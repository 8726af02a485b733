# `cpack` makes a tarball, and where Debian's tools are at hand a .deb.

set(CPACK_GENERATOR TGZ)
find_program(STEPPROF_SHLIBDEPS dpkg-shlibdeps)
mark_as_advanced(STEPPROF_SHLIBDEPS)
if(STEPPROF_SHLIBDEPS)
    list(APPEND CPACK_GENERATOR DEB)
endif()

string(TOLOWER "stepprof-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
       CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
# Whatever the builder's umask is.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "It keeps a call tree per thread, with timers and counters, and publishes each
timestep as an HDF5 file that can be read while the job runs.")
set(CPACK_PRE_BUILD_SCRIPTS "${CMAKE_CURRENT_LIST_DIR}/prepare_deb.cmake")
set(CPACK_STEPPROF_SHLIBDEPS "${STEPPROF_SHLIBDEPS}")
set(CPACK_STEPPROF_ABIS "${EveryMPI_ABIS}")

include(CPack)
