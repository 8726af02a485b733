#include "utils/cli/console.hpp"
#include "utils/cli/parser.hpp"

int main(int count, char** values) {
    try {
        return stepprof::cli::parse_command_line({values + 1, values + count})->run();
    } catch (const std::exception& error) {
        stepprof::cli::tell(error.what());
        return stepprof::cli::kBadUsageOrInput;
    }
}
