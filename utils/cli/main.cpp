#include "utils/cli/console.hpp"
#include "utils/cli/crew.hpp"
#include "utils/cli/parser.hpp"

#include <malloc.h>

namespace {

/// Reading a run allocates and frees the same megabytes for each file. By default they go back
/// to the kernel each time, and faulting them in again takes up to half of the reading.
void keep_freed_memory() {
    mallopt(M_MMAP_THRESHOLD, 128 << 20); // NOLINT(concurrency-mt-unsafe): there is one thread
    mallopt(M_TRIM_THRESHOLD, 256 << 20); // NOLINT(concurrency-mt-unsafe)
}

} // namespace

int main(int count, char** values) {
    using namespace stepprof::cli;
    keep_freed_memory();
    try {
        return start([](const auto& words) { return parse_command_line(words)->run(); },
                     {values + 1, values + count});
    } catch (const std::exception& error) {
        tell(error.what());
        return kBadUsageOrInput;
    }
}
