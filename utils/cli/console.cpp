#include "utils/cli/console.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <utility>

#include <sys/ioctl.h>
#include <unistd.h>

namespace stepprof::cli {

namespace {

/// Leaves the cursor at the start of an empty line, if progress has been shown there.
std::string_view clear_progress(bool more_follows) {
    static bool shown = false;
    return std::exchange(shown, more_follows) ? "\r\x1b[K" : "";
}

} // namespace

void print(std::string_view text) {
    if (!write_all(STDOUT_FILENO, text)) {
        throw system_failure("cannot write the output");
    }
}

void tell(std::string_view message) {
    write_all(STDERR_FILENO,
              std::string{clear_progress(false)} + "stepprof: " + printable(message) + "\n");
}

void show_progress(std::string_view message) {
    if (isatty(STDERR_FILENO) != 0 && variable("TERM") != "dumb") {
        write_all(STDERR_FILENO, std::string{clear_progress(true)} + printable(message));
    }
}

render::Terminal terminal() {
    render::Terminal result;
    winsize size{};
    if (const auto columns = to_integer(variable("COLUMNS").value_or("")); columns > 0) {
        result.width = static_cast<std::size_t>(columns.value());
    } else if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
        result.width = size.ws_col;
    }
    result.colour =
        isatty(STDOUT_FILENO) != 0 && !variable("NO_COLOR") && variable("TERM") != "dumb";
    return result;
}

} // namespace stepprof::cli
