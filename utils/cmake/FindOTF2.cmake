# Defines OTF2::OTF2, of version 3 or later. Set OTF2_ROOT to choose an installation.

find_path(OTF2_INCLUDE_DIR otf2/otf2.h)
find_library(OTF2_LIBRARY NAMES otf2 open-trace-format2)
mark_as_advanced(OTF2_INCLUDE_DIR OTF2_LIBRARY)

# Version 3 has changed the arguments of several definitions.
if(OTF2_INCLUDE_DIR)
    file(STRINGS "${OTF2_INCLUDE_DIR}/otf2/OTF2_GeneralDefinitions.h" OTF2_VERSION_3_OR_LATER
         REGEX "define OTF2_VERSION_MAJOR +([3-9]|[1-9][0-9])")
endif()

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(OTF2 REQUIRED_VARS OTF2_LIBRARY OTF2_INCLUDE_DIR OTF2_VERSION_3_OR_LATER)

if(OTF2_FOUND AND NOT TARGET OTF2::OTF2)
    add_library(OTF2::OTF2 UNKNOWN IMPORTED)
    set_target_properties(OTF2::OTF2 PROPERTIES IMPORTED_LOCATION "${OTF2_LIBRARY}"
                          INTERFACE_INCLUDE_DIRECTORIES "${OTF2_INCLUDE_DIR}")
endif()
