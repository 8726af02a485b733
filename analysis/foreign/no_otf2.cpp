#include "analysis/foreign/trace_exporters.hpp"

#include "utils/base/error.hpp"

namespace stepprof::foreign {

void require_otf2() {
    throw Error{"this stepprof was built without libotf2; install version 3 or later, and "
                "configure with -DSTEPPROF_WITH_OTF2=ON"};
}

trace::Summary write_otf2(const trace::Trace& /*trace*/,
                          const std::filesystem::path& /*directory*/) {
    require_otf2();
    return {};
}

} // namespace stepprof::foreign
