# Writes a jump for each routine that any MPI has a wrapper for.
#
#   cmake -DINPUTS=<each symbols.txt> -DOUTPUT=<file> -P generate_jumps.cmake
cmake_minimum_required(VERSION 3.22)

set(symbols "")
foreach(list IN LISTS INPUTS)
    file(STRINGS "${list}" lines)
    list(APPEND symbols ${lines})
endforeach()
list(REMOVE_DUPLICATES symbols)

set(text "// Generated from the lists of wrappers.

#include \"pmpi/preload/target.hpp\"

using namespace stepprof::preload;
")
foreach(symbol IN LISTS symbols)
    string(REPLACE " " ";" symbol "${symbol}")
    list(POP_FRONT symbol name arity)
    set(passed "")
    while(arity GREATER 0)
        list(PREPEND passed p${arity})
        math(EXPR arity "${arity} - 1")
    endwhile()
    list(TRANSFORM passed PREPEND "Word " OUTPUT_VARIABLE declared)
    list(JOIN declared ", " declared)
    list(JOIN passed ", " passed)
    string(APPEND text "
extern \"C\" [[gnu::visibility(\"default\")]] Word ${name}(${declared}) {
    static constinit Target target{\"${name}\"};
    return jump<target>(${passed});
}
")
endforeach()
file(WRITE "${OUTPUT}" "${text}")
