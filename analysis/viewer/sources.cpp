#include "analysis/viewer/sources.hpp"

#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <chrono>
#include <map>
#include <set>

namespace stepprof::viewer {
namespace {

namespace fs = std::filesystem;

/// A run may come from anyone, and may name any file. Only these get into a page that is passed on.
bool is_source_code(const fs::path& path) {
    constexpr auto extensions = std::to_array<std::string_view>(
        {".c",   ".cc",  ".cpp", ".cxx", ".c++", ".cu",  ".cuh", ".hip", ".h",  ".hh",
         ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".f",  ".for",
         ".fpp", ".f77", ".f90", ".f95", ".f03", ".f08", ".py",  ".pyx", ".rs", ".jl"});
    const std::string extension = lower_case(path.extension().string());
    return std::find(extensions.begin(), extensions.end(), extension) != extensions.end();
}

std::optional<fs::path> locate(const fs::path& name, const std::vector<fs::path>& folders) {
    std::vector<fs::path> candidates;
    for (std::string end = name.relative_path(); !end.empty();) {
        for (const fs::path& folder : folders) {
            candidates.push_back(folder / end);
        }
        const std::size_t slash = end.find('/');
        end.erase(0, slash == std::string::npos ? slash : slash + 1);
    }
    candidates.push_back(name);
    for (const fs::path& candidate : candidates) {
        if (std::error_code ignored; fs::is_regular_file(candidate, ignored)) {
            return fs::canonical(candidate, ignored);
        }
    }
    return std::nullopt;
}

std::vector<std::string> files_by_time(const trace::Timeline& timeline) {
    std::map<std::string, double> times;
    for (const model::Path& path : timeline.paths) {
        times.try_emplace(path.file);
    }
    for (const model::Site& site : timeline.sites) {
        times.try_emplace(site.file);
    }
    for (const trace::Timeline::Row& row : timeline.threads) {
        for (const auto& [duration, activity] : row.bars) {
            const bool has_site = activity.site != model::kNoSite;
            times[has_site ? trace::item(timeline.sites, activity.site).file
                           : trace::item(timeline.paths, activity.path).file] +=
                static_cast<double>(duration);
        }
    }
    times.erase("");
    std::vector<std::string> names;
    names.reserve(times.size());
    for (const auto& [name, time] : times) {
        names.push_back(name);
    }
    std::stable_sort(names.begin(), names.end(), [&times](const auto& left, const auto& right) {
        return times.at(left) > times.at(right);
    });
    return names;
}

bool was_written_after(const fs::path& path, Nanoseconds unix_time) {
    std::error_code failure;
    const auto written = std::chrono::file_clock::to_sys(fs::last_write_time(path, failure));
    return !failure && written.time_since_epoch() > std::chrono::nanoseconds{unix_time};
}

} // namespace

Sources find_sources(const trace::Timeline& timeline, const std::vector<fs::path>& folders,
                     Nanoseconds started_unix, std::size_t most_bytes) {
    const std::vector<std::string> names = files_by_time(timeline);
    // A macro knows its file only by the name that the compiler was given. A call site knows all.
    std::set<fs::path> neighbours;
    for (const fs::path name : names) {
        if (name.is_absolute()) {
            neighbours.insert(name.parent_path());
        }
    }
    Sources sources;
    for (const std::string& name : names) {
        SourceFile& source = sources.emplace_back(SourceFile{name});
        auto path = locate(name, folders);
        if (!path && fs::path{name}.is_relative()) {
            path = locate(name, {neighbours.begin(), neighbours.end()});
        }
        if (std::error_code ignored; !path) {
            source.note = "The file was not found. Give --source-dir the directory that has it.";
        } else if (!is_source_code(*path)) {
            source.note = "The file is left out, since its name is not that of source code.";
        } else if (fs::file_size(*path, ignored) > most_bytes) {
            source.note = "The file is left out, to keep the page small.";
        } else if (source.text = read_file(*path); !source.text) {
            source.note = "The file could not be read.";
        } else {
            most_bytes -= std::min(most_bytes, source.text->size());
            if (started_unix > 0 && was_written_after(*path, started_unix)) {
                source.note = "The file is newer than the run, so its lines may have moved.";
            }
        }
    }
    return sources;
}

} // namespace stepprof::viewer
