# Everything comes from the system. utils/packages/install.sh has the package names.

find_package(Threads REQUIRED)
find_package(fmt 8.1 REQUIRED)
find_package(CLI11 2.1 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(ZLIB REQUIRED)
find_package(Eigen3 3.3 REQUIRED NO_MODULE)

# Only its headers are used, so that the runtime brings no library into its host.
find_path(TOMLPLUSPLUS_INCLUDE_DIR toml++/toml.h REQUIRED)

# Debian has a serial and two parallel builds of HDF5, and only pkg-config tells them apart.
find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT HDF5_ROOT AND NOT DEFINED ENV{HDF5_ROOT})
    pkg_check_modules(STEPPROF_HDF5 QUIET IMPORTED_TARGET hdf5-serial>=1.10.7)
endif()
if(STEPPROF_HDF5_FOUND)
    set(STEPPROF_HDF5_TARGET PkgConfig::STEPPROF_HDF5)
else()
    find_package(HDF5 1.10.7 REQUIRED COMPONENTS C)
    set(STEPPROF_HDF5_TARGET HDF5::HDF5)
endif()

# `wanted` is ON, OFF or AUTO.
macro(stepprof_find_optional package wanted)
    if("${wanted}" STREQUAL "AUTO")
        find_package(${package})
    elseif(${wanted})
        find_package(${package} REQUIRED)
    else()
        set(${package}_FOUND FALSE)
    endif()
endmacro()

stepprof_find_optional(PAPI "${STEPPROF_WITH_PAPI}")
stepprof_find_optional(Httplib "${STEPPROF_WITH_HTTPLIB}")
stepprof_find_optional(LibDeflate "${STEPPROF_WITH_LIBDEFLATE}")
stepprof_find_optional(LibDw "${STEPPROF_WITH_LIBDW}")
stepprof_find_optional(OMPT "${STEPPROF_WITH_OMPT}")
stepprof_find_optional(OTF2 "${STEPPROF_WITH_OTF2}")
stepprof_find_optional(EveryMPI "${STEPPROF_WITH_MPI}")
