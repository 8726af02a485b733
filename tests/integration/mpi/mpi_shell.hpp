#pragma once

#include "tests/support/shell.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

namespace stepprof::test {

inline std::vector<std::string> built_abis() {
    return split(STEPPROF_ABIS, ',');
}

/// A shell with one MPI's `mpirun` and programs on its PATH, and $MPICC, $MPIF90 and $ABI set.
class MpiShell : public Shell {
public:
    /// Returns false if there are no wrappers for it.
    bool use(const std::string& abi) {
        const std::string folder = STEPPROF_BINARY_DIR "/tests/integration/mpi/" + abi;
        prelude = ". '" + folder + "/tools'; PATH='" + folder +
                  "':$PATH; HERE=$SOURCE/tests/integration/mpi; ";
        return std::filesystem::exists(folder);
    }

    /// The messages of the run "run", as list_messages.py gives them.
    [[nodiscard]] std::string messages() const {
        auto lines = split(run("$PYTHON $HERE/list_messages.py run").out, '\n');
        lines.pop_back();
        return joined(lines, ", ");
    }

    /// What `stepprof comm` says of the run "run", as in "0>1 2x 16B".
    [[nodiscard]] std::string pairs() const {
        std::vector<std::string> items;
        const Json comm = json("comm run");
        for (const Json& row : comm["rows"]) {
            items.push_back(row["from"].dump() + ">" + row["to"].dump() + " " +
                            row["messages"].dump() + "x " + row["bytes"].dump() + "B");
        }
        return joined(items, ", ");
    }

    /// The bytes of each routine on some ranks, for those that have a size.
    [[nodiscard]] Json sizes(const std::string& ranks) const {
        Json found = Json::object();
        const Json comm = json("comm run --ranks " + ranks);
        for (const Json& row : comm["calls"]) {
            if (!row["min_bytes"].is_null()) {
                found[row["call"].get<std::string>()] =
                    found.value(row["call"], 0) + row["bytes"].get<int>();
            }
        }
        return found;
    }
};

} // namespace stepprof::test

/// Runs the rest of a test case once for each MPI.
#define ON_EACH_MPI()                                                                              \
    const std::string abi = GENERATE(from_range(built_abis()));                                    \
    CAPTURE(abi);                                                                                  \
    use(abi)
