# Defines LibDw::LibDw, from elfutils. Set LibDw_ROOT to choose an installation.

find_path(LibDw_INCLUDE_DIR elfutils/libdwfl.h)
find_library(LibDw_LIBRARY dw)
find_library(LibDw_ELF_LIBRARY elf)
mark_as_advanced(LibDw_INCLUDE_DIR LibDw_LIBRARY LibDw_ELF_LIBRARY)

include(FindPackageHandleStandardArgs)
find_package_handle_standard_args(LibDw REQUIRED_VARS LibDw_LIBRARY LibDw_ELF_LIBRARY LibDw_INCLUDE_DIR)

if(LibDw_FOUND AND NOT TARGET LibDw::LibDw)
    add_library(LibDw::LibDw UNKNOWN IMPORTED)
    set_target_properties(LibDw::LibDw PROPERTIES IMPORTED_LOCATION "${LibDw_LIBRARY}"
                          INTERFACE_INCLUDE_DIRECTORIES "${LibDw_INCLUDE_DIR}"
                          INTERFACE_LINK_LIBRARIES "${LibDw_ELF_LIBRARY}")
endif()
