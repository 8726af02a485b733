# CPack runs this between installing and packing. It gives a .deb what Debian expects of one.

if(NOT CPACK_GENERATOR STREQUAL "DEB")
    return()
endif()
set(root "${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX}")

# The maintainer is whoever makes the package, and says so in Debian's own variables.
if(CPACK_PACKAGE_CONTACT)
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "${CPACK_PACKAGE_CONTACT}")
elseif("$ENV{DEBEMAIL}" MATCHES "<")
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "$ENV{DEBEMAIL}")
elseif(NOT "$ENV{DEBEMAIL}" STREQUAL "")
    string(STRIP "$ENV{DEBFULLNAME} <$ENV{DEBEMAIL}>" CPACK_DEBIAN_PACKAGE_MAINTAINER)
else()
    message(STATUS "The .deb names no maintainer; set DEBFULLNAME and DEBEMAIL to give one")
    set(CPACK_DEBIAN_PACKAGE_MAINTAINER "not given")
endif()

# Debian's zsh looks for site-functions only under /usr/local.
file(RENAME "${root}/share/zsh/site-functions" "${root}/share/zsh/vendor-completions")
file(GLOB pages "${root}/share/man/man1/*.1")
if(pages)
    execute_process(COMMAND gzip -9n ${pages} COMMAND_ERROR_IS_FATAL ANY)
endif()

# A file that is named after an MPI is used only where that MPI is, so that is a suggestion.
# CPack's own call of dpkg-shlibdeps would require every MPI that the builder had.
file(GLOB_RECURSE files "${root}/*")
list(JOIN CPACK_STEPPROF_ABIS "|" abis)
set(required "")
set(suggested "")
foreach(file IN LISTS files)
    file(READ "${file}" magic LIMIT 4 HEX)
    if(IS_SYMLINK "${file}" OR NOT magic STREQUAL "7f454c46")
        continue()
    elseif(abis AND file MATCHES "-(${abis})([.]so[^/]*)?$")
        list(APPEND suggested "-e${file}")
    else()
        list(APPEND required "-e${file}")
    endif()
    if(file MATCHES "/libstepprof[.]so[^/]*$")
        cmake_path(GET file PARENT_PATH libraries)
    endif()
endforeach()

# The tool wants to stand in a source package, and to be told which libraries are the package's own.
# It knows the top of the files by a folder DEBIAN.
file(MAKE_DIRECTORY "${CPACK_TEMPORARY_DIRECTORY}/DEBIAN")
set(workshop "${CPACK_TOPLEVEL_DIRECTORY}/shlibdeps")
file(WRITE "${workshop}/debian/control" "")
file(WRITE "${workshop}/debian/shlibs.local" "libstepprof 1\n")
set(call "${CPACK_STEPPROF_SHLIBDEPS}" -O --warnings=0 "-l${libraries}"
         -dDepends ${required} -dSuggests ${suggested})
execute_process(COMMAND ${call} WORKING_DIRECTORY "${workshop}" RESULT_VARIABLE failed
                OUTPUT_VARIABLE fields ERROR_VARIABLE complaint)
if(failed)
    message(WARNING "A library is not from a package, so the .deb cannot ask for it. It has to be "
                    "at the same path wherever the .deb is installed.\n${complaint}")
    execute_process(COMMAND ${call} --ignore-missing-info WORKING_DIRECTORY "${workshop}"
                    OUTPUT_VARIABLE fields COMMAND_ERROR_IS_FATAL ANY)
endif()
file(REMOVE_RECURSE "${CPACK_TEMPORARY_DIRECTORY}/DEBIAN")
foreach(field Depends Suggests)
    string(TOUPPER ${field} name)
    if(fields MATCHES "shlibs:${field}=([^\n]*)")
        set(CPACK_DEBIAN_PACKAGE_${name} "${CMAKE_MATCH_1}")
    endif()
endforeach()

file(WRITE "${workshop}/triggers" "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA "${workshop}/triggers")
