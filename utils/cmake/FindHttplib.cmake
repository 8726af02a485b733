# Defines Httplib::Httplib, from cpp-httplib. Set Httplib_ROOT to choose an installation.
#
# Debian compiles it as a library, whose flags only pkg-config knows. Elsewhere it is one header.

find_package(PkgConfig QUIET)
if(PKG_CONFIG_FOUND AND NOT Httplib_ROOT)
    pkg_check_modules(Httplib_PC QUIET IMPORTED_TARGET cpp-httplib>=0.11)
endif()
if(Httplib_PC_FOUND)
    set(Httplib_LOCATION "${Httplib_PC_INCLUDEDIR}")
    set(Httplib_TARGET PkgConfig::Httplib_PC)
else()
    find_package(httplib CONFIG QUIET HINTS "${Httplib_ROOT}")
    if(httplib_FOUND AND httplib_VERSION VERSION_GREATER_EQUAL 0.11)
        set(Httplib_LOCATION "${httplib_DIR}")
        set(Httplib_TARGET httplib::httplib)
    endif()
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(Httplib REQUIRED_VARS Httplib_LOCATION)

if(Httplib_FOUND AND NOT TARGET Httplib::Httplib)
    add_library(Httplib::Httplib INTERFACE IMPORTED)
    target_link_libraries(Httplib::Httplib INTERFACE ${Httplib_TARGET})
endif()
