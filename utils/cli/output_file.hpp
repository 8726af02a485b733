#pragma once

// The files that commands write. Each appears only once it is whole.

#include "analysis/render/document.hpp"
#include "utils/cli/command.hpp"

#include <filesystem>
#include <optional>

namespace stepprof::cli {

/// What -o takes for standard output.
inline constexpr const char* kStandardOutput = "-";

/// -o, for a command that prints its file unless that is given.
void declare_output_file(Arguments& arguments, Arguments::Setter store);

/// Writes what -o names: a file, a device, or with "-" standard output.
void write_output(const std::filesystem::path& path, const std::string& text);

/// The same for text that `make` gives a piece at a time.
void stream_output(const std::filesystem::path& path,
                   const std::function<void(const render::Document::Write&)>& make);

/// --plot
class PlotFile {
public:
    void declare(Arguments& arguments);

    /// Does nothing unless a plot was asked for.
    void write(const std::function<std::string()>& svg) const;

private:
    std::optional<std::filesystem::path> path_;
};

} // namespace stepprof::cli
