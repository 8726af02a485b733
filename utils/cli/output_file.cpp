#include "utils/cli/output_file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/text.hpp"
#include "utils/cli/console.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace stepprof::cli {
namespace {

/// A rename would replace a device or a link to one, rather than write to it.
bool is_device(const std::filesystem::path& path) {
    std::error_code ignored;
    const std::filesystem::file_status status = symlink_status(path, ignored);
    return exists(status) && !is_regular_file(status) && !is_regular_file(path, ignored);
}

/// An error speaks of `name`.
void stream_to(const std::filesystem::path& path, int flags, const std::string& name,
               const std::function<void(const render::Document::Write&)>& make) {
    const auto require = [&name](bool succeeded) {
        if (!succeeded) {
            throw system_failure("cannot write " + name);
        }
    };
    Descriptor file{open(path.c_str(), O_WRONLY | O_CLOEXEC | flags, kFileMode)};
    require(static_cast<bool>(file));
    make([&](std::string_view text) { require(write_all(file.get(), text)); });
    require(close(file.release()) == 0);
}

} // namespace

void declare_output_file(Arguments& arguments, Arguments::Setter store) {
    arguments.option("-o,--output", "FILE", "Where to write; standard output by default",
                     std::move(store));
}

void write_output(const std::filesystem::path& path, const std::string& text) {
    if (path == kStandardOutput) {
        print(text);
    } else if (is_device(path)) {
        append_to_file(path, text);
    } else {
        replace_file(std::filesystem::weakly_canonical(path), text);
    }
}

void stream_output(const std::filesystem::path& path,
                   const std::function<void(const render::Document::Write&)>& make) {
    namespace fs = std::filesystem;
    if (path == kStandardOutput) {
        return make(print);
    }
    if (is_device(path)) {
        return stream_to(path, O_APPEND, path, make);
    }
    const fs::path target = fs::weakly_canonical(path);
    const fs::path draft = target.parent_path() / (".draft-" + unique_name());
    try {
        stream_to(draft, O_CREAT | O_EXCL, path, make);
        if (std::rename(draft.c_str(), target.c_str()) != 0) {
            throw system_failure("cannot write " + path.string());
        }
    } catch (...) {
        unlink(draft.c_str());
        throw;
    }
}

void PlotFile::declare(Arguments& arguments) {
    arguments.option(
        "--plot", "FILE.svg", "Also draw the result into this file", [this](const auto& word) {
            const std::filesystem::path path = word;
            if (path.extension() != ".svg") {
                throw Error{quote(word) + " does not end in .svg, which is the only kind of plot"};
            }
            // Found out now, rather than after an experiment.
            if (std::error_code ignored;
                path.has_parent_path() && !is_directory(path.parent_path(), ignored)) {
                throw Error{quote(path.parent_path().string()) + " is not a directory"};
            }
            path_ = path;
        });
}

void PlotFile::write(const std::function<std::string()>& svg) const {
    if (path_) {
        replace_file(*path_, svg());
    }
}

} // namespace stepprof::cli
