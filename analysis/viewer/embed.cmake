# Writes the definition of assets() in assets.hpp.
#
# Usage: cmake -DFOLDER=DIR -DNAMES=LIST -DOUTPUT=FILE -P embed.cmake

set(rows "")
foreach(name IN LISTS NAMES)
    file(READ "${FOLDER}/${name}" text)
    string(APPEND rows "        {\"${name}\", R\"stepprof(${text})stepprof\"},\n")
endforeach()

file(WRITE "${OUTPUT}" "#include \"analysis/viewer/assets.hpp\"

std::span<const stepprof::viewer::Asset> stepprof::viewer::assets() {
    static constexpr Asset all[] = {
${rows}    };
    return all;
}
")
