#include "utils/cli/console.hpp"
#include "utils/cli/crew.hpp"
#include "utils/cli/parser.hpp"

int main(int count, char** values) {
    using namespace stepprof::cli;
    try {
        return start([](const auto& words) { return parse_command_line(words)->run(); },
                     {values + 1, values + count});
    } catch (const std::exception& error) {
        tell(error.what());
        return kBadUsageOrInput;
    }
}
