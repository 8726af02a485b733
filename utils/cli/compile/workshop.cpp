#include "utils/cli/compile/workshop.hpp"

#include "utils/base/error.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <cstdlib>

#include <fcntl.h>
#include <unistd.h>

namespace stepprof::compile {
namespace {

/// The old file is unlinked first, since a compiler cache may share it.
Descriptor create_anew(const std::string& path) {
    unlink(path.c_str());
    Descriptor file{open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666)};
    if (!file) {
        throw system_failure("cannot create " + printable(path));
    }
    return clear_of_standard_streams(std::move(file));
}

} // namespace

Workshop::Workshop(cli::Supervisor& supervisor) : supervisor_{supervisor} {
    // Like the compilers, it falls back on /tmp.
    for (const std::string& parent : {variable("TMPDIR").value_or("/tmp"), std::string{"/tmp"}}) {
        if (std::string name = parent + "/stepprof-cc-XXXXXX"; mkdtemp(name.data()) != nullptr) {
            directory_ = name;
            return;
        }
    }
    throw system_failure("cannot create a temporary directory in TMPDIR or /tmp");
}

Workshop::~Workshop() {
    std::error_code ignored;
    std::filesystem::remove_all(directory_, ignored);
}

void Workshop::run(const Words& command) {
    const int status = supervisor_.run(command);
    if (status != 0 || supervisor_.was_interrupted()) {
        throw StepFailed{status != 0 ? status : EXIT_FAILURE};
    }
}

std::optional<std::string> Workshop::ask(const Words& command) {
    const int status = supervisor_.run(command, create_anew(file("log")));
    if (supervisor_.was_interrupted()) {
        throw StepFailed{status != 0 ? status : EXIT_FAILURE};
    }
    return status == 0 ? read_file(file("log")) : std::nullopt;
}

void Workshop::require(const std::string& purpose, const Words& command) {
    if (!ask(command)) {
        const std::string log = contents_of(file("log"));
        throw Error{"cannot " + purpose + ": " + printable(trimmed(log))};
    }
}

Unfinished::~Unfinished() {
    if (!path_.empty()) {
        unlink(path_.c_str());
    }
}

std::string contents_of(const std::string& path) {
    if (auto contents = read_file(path)) {
        return std::move(*contents);
    }
    throw Error{"cannot read " + printable(path)};
}

void write_anew(const std::string& path, std::string_view contents) {
    if (!write_all(create_anew(path).get(), contents)) {
        throw system_failure("cannot write " + printable(path));
    }
}

} // namespace stepprof::compile
