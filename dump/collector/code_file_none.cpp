// Without libdw, code is known by its module and offset.

#include "dump/collector/code_file.hpp"

namespace stepprof::collector {

std::unique_ptr<CodeFile> CodeFile::open(const std::string& /*path*/) {
    return nullptr;
}

} // namespace stepprof::collector
