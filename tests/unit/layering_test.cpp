// The table of docs/architecture.md: which folder may include what.

#include "tests/support/catch.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <algorithm>
#include <map>

namespace {

namespace fs = std::filesystem;
using Prefixes = std::vector<std::string>;

const std::map<std::string, Prefixes>& may_include() {
    static const std::map<std::string, Prefixes> table{
        {"include/", {"stepprof/"}},
        {"utils/base/", {"utils/base/", "fmt/"}},
        {"utils/base/toml_tree", {"utils/base/", "toml++/"}},
        {"dump/arena/", {"dump/arena/", "utils/base/"}},
        {"dump/model/", {"dump/model/", "utils/base/", "fmt/"}},
        {"dump/hdf5/", {"dump/hdf5/", "dump/model/", "utils/base/", "fmt/", "hdf5.h"}},
        {"dump/hdf5/inflate_", {"dump/hdf5/", "libdeflate.h", "zlib.h"}},
        {"dump/collector/",
         {"dump/collector/", "dump/arena/", "dump/model/", "dump/hdf5/snapshot_file",
          "dump/hdf5/trace_file", "utils/base/", "fmt/"}},
        {"dump/collector/code_file_libdw", {"dump/collector/", "elfutils/"}},
        {"pmpi/", {"pmpi/", "libprof/bindings/bridge", "utils/base/"}},
        {"pmpi/mpi.hpp", {"mpi.h"}},
        {"pmpi/summary_api", {"pmpi/", "libprof/bindings/bridge", "stepprof/stepprof_mpi.h"}},
        {"pmpi/preload/", {"pmpi/preload/", "utils/base/launchers", "utils/base/time"}},
        {"libprof/", {"libprof/", "dump/arena/", "utils/base/", "stepprof/"}},
        {"libprof/meters/papi_", {"libprof/meters/", "utils/base/", "papi.h"}},
        {"libprof/runtimes/", {"libprof/runtimes/", "libprof/bindings/bridge"}},
        {"libprof/tau/", {"libprof/tau/", "libprof/bindings/bridge", "utils/base/", "stepprof/"}},
        {"analysis/",
         {"analysis/", "dump/model/", "dump/hdf5/snapshot_file", "utils/base/", "fmt/",
          "nlohmann/"}},
        {"analysis/foreign/tau_packed", {"analysis/foreign/", "utils/base/", "fmt/", "zlib.h"}},
        {"analysis/foreign/otf2_", {"analysis/", "utils/base/", "otf2/"}},
        {"analysis/diagnosis/",
         {"analysis/", "dump/model/", "utils/base/", "fmt/", "methods.inc", "policies.inc"}},
        {"analysis/fuzzy/", {"analysis/fuzzy/", "utils/base/"}},
        {"analysis/fuzzy/c_api", {"analysis/fuzzy/", "utils/base/", "stepprof/fuzzy.h"}},
        {"analysis/signature/components.cpp", {"analysis/signature/", "Eigen/"}},
        {"analysis/run/",
         {"analysis/", "dump/model/", "dump/hdf5/inflate", "dump/hdf5/pack_file",
          "dump/hdf5/snapshot_file", "utils/base/", "fmt/"}},
        {"analysis/trace/", {"analysis/", "dump/model/", "dump/hdf5/trace_file", "utils/base/"}},
        {"analysis/viewer/server_httplib", {"analysis/viewer/server", "utils/base/", "httplib.h"}},
        {"utils/cli/",
         {"utils/", "analysis/", "dump/arena/channel", "dump/model/", "fmt/", "CLI/"}},
        {"utils/cli/start_mpi", {"utils/", "mpi.h"}},
        {"examples/", {"stepprof/", "mpi.h"}},
    };
    return table;
}

bool begins_with_any(const std::string& text, const Prefixes& prefixes) {
    return std::any_of(prefixes.begin(), prefixes.end(),
                       [&](const auto& prefix) { return text.starts_with(prefix); });
}

/// The row with the longest matching name, or null for a file that has none.
const Prefixes* row_for(const std::string& file) {
    const Prefixes* row = nullptr;
    for (const auto& [folder, prefixes] : may_include()) {
        row = file.starts_with(folder) ? &prefixes : row;
    }
    return row;
}

} // namespace

TEST_CASE("each folder includes only what the architecture allows") {
    const Prefixes governed{"analysis/", "dump/", "libprof/",  "utils/",    "tests/",
                            "stepprof/", "fmt/",  "nlohmann/", "CLI/",      "hdf5.h",
                            "papi.h",    "mpi.h", "pmpi/",     "elfutils/", "zlib.h",
                            "toml++/",   "otf2/", "httplib.h", "Eigen/",    "../"};
    int includes = 0;
    for (const char* top :
         {"include", "utils", "dump", "libprof", "pmpi", "analysis", "examples"}) {
        for (const auto& entry :
             fs::recursive_directory_iterator{fs::path{STEPPROF_SOURCE_DIR} / top}) {
            const std::string file = fs::relative(entry.path(), STEPPROF_SOURCE_DIR);
            for (const std::string& line :
                 stepprof::split(stepprof::read_file(entry).value_or(""), '\n')) {
                constexpr std::string_view directive = "#include ";
                const std::string header =
                    line.starts_with(directive) ? line.substr(directive.size() + 1) : "";
                if (begins_with_any(header, governed) && !file.ends_with(".sh") &&
                    !file.ends_with(".cmake")) {
                    INFO(file << ": " << line);
                    REQUIRE(row_for(file) != nullptr);
                    CHECK(begins_with_any(header, *row_for(file)));
                    ++includes;
                }
            }
        }
    }
    CHECK(includes > 100);
}
