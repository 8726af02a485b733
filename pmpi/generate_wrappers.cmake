# Writes the wrappers of one MPI from calls.txt, its mpi.h and the symbols of its libraries.
#
#   cmake -DCOMPILER= -DNM= -DINCLUDES= -DFILES= -DSONAMES= -DOUTPUT=<folder> -P generate_wrappers.cmake
#
# Beside c.cpp and fortran.cpp it writes symbols.txt, with each wrapper's name and number of
# parameters, and unlisted.txt, with the routines that no row of the table matches.
cmake_minimum_required(VERSION 3.22)

function(output_of result)
    execute_process(COMMAND ${ARGN} OUTPUT_VARIABLE output COMMAND_ERROR_IS_FATAL ANY)
    set(${result} "${output}" PARENT_SCOPE)
endfunction()

# Sets `category`, `rule` and `parameters` from the first row that matches.
function(look_up name)
    set(category "" PARENT_SCOPE)
    foreach(row IN LISTS rows)
        string(REGEX MATCHALL "[^ ]+" words "${row}")
        list(POP_FRONT words pattern category rule)
        if(name MATCHES "^(${pattern})$")
            if(NOT rule)
                set(rule timed)
            endif()
            set(category "${category}" PARENT_SCOPE)
            set(rule "${rule}" PARENT_SCOPE)
            set(parameters "${words}" PARENT_SCOPE)
            return()
        endif()
    endforeach()
endfunction()

# `pattern` for each number below `count`, with # standing for the number.
function(numbered pattern count result)
    set(items "")
    set(number 0)
    while(number LESS count)
        string(REPLACE "#" ${number} item "${pattern}")
        list(APPEND items "${item}")
        math(EXPR number "${number} + 1")
    endwhile()
    set(${result} "${items}" PARENT_SCOPE)
endfunction()

# What follows the rule if a row of traced_calls.txt matches.
function(traced_rule result)
    set(${result} "" PARENT_SCOPE)
    foreach(row IN LISTS traced_rows)
        string(REGEX MATCHALL "[^ ]+" words "${row}")
        list(POP_FRONT words pattern rule)
        if(name MATCHES "^(${pattern})$")
            list(LENGTH words count)
            set(arguments "call")
            foreach(parameter IN LISTS words)
                math(EXPR number "${arity} - ${count}")
                math(EXPR count "${count} - 1")
                string(APPEND arguments ", in.${parameter}(p${number})")
            endforeach()
            set(${result} ", is_tracing() ? rules::${rule}(${arguments}) : void()" PARENT_SCOPE)
        endif()
    endforeach()
endfunction()

# As in: rules::send(call, in.count(p1), in.type(p2), in.rank(p3), in.tag(p4), in.comm(p5))
function(applied_rule result)
    set(arguments "call")
    set(number 0)
    foreach(parameter IN LISTS parameters)
        if(NOT parameter STREQUAL "_")
            string(APPEND arguments ", in.${parameter}(p${number})")
        endif()
        math(EXPR number "${number} + 1")
    endforeach()
    set(applied "rules::${rule}(${arguments})")
    if(category STREQUAL MpiCollective AND name MATCHES "_init$")
        math(EXPR last "${arity} - 1")
        string(APPEND applied ", rules::prepare_collective(call, in.requests(p${last}))")
    endif()
    traced_rule(traced)
    set(${result} "${applied}${traced}" PARENT_SCOPE)
endfunction()

function(write_c_wrapper symbol)
    numbered("Parameter<decltype(P${symbol}), #> p#" ${arity} declared)
    numbered("p#" ${arity} passed)
    list(JOIN declared ", " declared)
    list(JOIN passed ", " passed)
    set(attributes "")
    if(category STREQUAL MpiPointToPoint)
        set(attributes "[[gnu::flatten]] ") # These are the calls that are quick enough for it to matter.
    endif()
    file(APPEND "${OUTPUT}/c.cpp" "
extern \"C\" ${attributes}int ${symbol}(${declared}) {
    static constinit bridge::Routine routine{\"MPI_${name}\", Category::${category}};
    const auto real = [&] { return P${symbol}(${passed}); };
    if (inside_fortran != nullptr) [[unlikely]] {
        return real();
    }
    [[maybe_unused]] const FromC in;
    Call call{routine, __builtin_return_address(0), real};
    ${action};
    return call.result();
}
")
    file(APPEND "${OUTPUT}/symbols.txt" "${symbol} ${arity}\n")
endfunction()

# After the parameters of C come the error code, and the length of each string.
function(write_fortran_wrapper symbol soname)
    if(name MATCHES "^Init(_thread)?$")
        math(EXPR arity "${arity} - 2")
        set(strings 0)
    endif()
    numbered("p#" ${arity} passed)
    numbered("length#" ${strings} lengths)
    list(APPEND passed error ${lengths})
    list(LENGTH passed count)
    list(TRANSFORM passed PREPEND "MPI_Fint* " OUTPUT_VARIABLE declared)
    list(JOIN declared ", " declared)
    list(JOIN passed ", " passed)
    file(APPEND "${OUTPUT}/fortran.cpp" "
extern \"C\" [[gnu::visibility(\"default\")]] void ${symbol}(${declared}) {
    static constinit bridge::Routine routine{\"MPI_${name}\", Category::${category}};
    static constinit FortranSymbol symbol{\"${symbol}\", \"${soname}\"};
    const auto real = [&] { return symbol.as(${symbol})(${passed}), *error; };
    const FromFortran in{routine, symbol, error};
    Call call{routine, __builtin_return_address(0), real};
    in.is_counted_already() ? call.invoke() : (${action});
}
")
    file(APPEND "${OUTPUT}/symbols.txt" "${symbol} ${count}\n")
endfunction()

file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/calls.txt" rows REGEX "^[^#]")
file(STRINGS "${CMAKE_CURRENT_LIST_DIR}/traced_calls.txt" traced_rows REGEX "^[^#]")

# library_of_<symbol> is set for each function that the MPI defines.
foreach(library soname IN ZIP_LISTS FILES SONAMES)
    output_of(listing "${NM}" --dynamic --defined-only "${library}")
    string(REGEX MATCHALL " [TW] (PMPI|mpi)_[A-Za-z0-9_]+" symbols "${listing}")
    foreach(symbol IN LISTS symbols)
        string(SUBSTRING "${symbol}" 3 -1 symbol)
        set(library_of_${symbol} "${soname}")
    endforeach()
endforeach()

file(WRITE "${OUTPUT}/header.c" "#include <mpi.h>\n")
list(TRANSFORM INCLUDES PREPEND -I)
output_of(header "${COMPILER}" -E -P ${INCLUDES} "${OUTPUT}/header.c")
string(REGEX MATCHALL "int[ \n]+PMPI_[A-Za-z0-9_]+ *[(][^)]*[)]" prototypes "${header}")

foreach(language c fortran)
    file(WRITE "${OUTPUT}/${language}.cpp" "// Generated from pmpi/calls.txt.

#include \"pmpi/from_${language}.hpp\"
#include \"pmpi/rules.hpp\"

using namespace stepprof;
using namespace stepprof::pmpi;
")
endforeach()
file(WRITE "${OUTPUT}/symbols.txt" "")
file(WRITE "${OUTPUT}/unlisted.txt" "")

foreach(prototype IN LISTS prototypes)
    string(REGEX MATCH "P(MPI_[A-Za-z0-9_]+) *[(](.*)[)]" found "${prototype}")
    set(symbol "${CMAKE_MATCH_1}")
    set(declared "${CMAKE_MATCH_2}")
    string(REGEX REPLACE "^MPI_|_c$" "" name "${symbol}")
    look_up(${name})
    if(NOT category)
        file(APPEND "${OUTPUT}/unlisted.txt" "${symbol}\n")
    endif()
    if(NOT category OR category STREQUAL "-" OR NOT library_of_P${symbol} OR done_${symbol})
        continue()
    endif()
    set(done_${symbol} TRUE)

    string(REGEX REPLACE "^ *void *$" "" declared "${declared}")
    string(REGEX MATCHALL "[^,]+" declared "${declared}")
    list(LENGTH declared arity)
    list(FILTER declared INCLUDE REGEX "(^|[ \n])char[ *]")
    list(LENGTH declared strings)
    applied_rule(action)
    write_c_wrapper(${symbol})

    set(suffixes _ _cptr_ _f08_ _f08ts_)
    if(symbol MATCHES "_c$")
        set(suffixes _f08_large_ _f08ts_large_ _c_f08_ _c_f08ts_)
    endif()
    foreach(suffix IN LISTS suffixes)
        string(TOLOWER "mpi_${name}${suffix}" symbol)
        if(library_of_${symbol})
            write_fortran_wrapper(${symbol} ${library_of_${symbol}})
        endif()
    endforeach()
endforeach()
