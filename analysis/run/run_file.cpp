#include "analysis/run/run_file.hpp"

#include "dump/hdf5/inflate.hpp"
#include "dump/hdf5/pack_file.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

#include <algorithm>
#include <utility>

namespace stepprof::analysis {
namespace {

namespace fs = std::filesystem;

fs::path without_last_slash(const fs::path& path) {
    return path.has_filename() ? path : path.parent_path();
}

std::optional<std::vector<RunFile>> list_packed_folder(const fs::path& pack,
                                                       std::string_view folder) {
    const std::string prefix = folder.empty() ? "" : std::string{folder} + '/';
    const auto [members, start] = hdf5::read_pack_index(pack);
    std::vector<RunFile> files;
    bool found = false;
    for (const auto& [name, offset, size, crc32] : members) {
        if (!name.starts_with(prefix)) {
            continue;
        }
        found = true;
        if (name != prefix && name.find('/', prefix.size()) == std::string::npos) {
            files.push_back({pack / name, model::PackedAt{pack, start + offset, size}, crc32});
        }
    }
    return found ? std::optional{std::move(files)} : std::nullopt;
}

} // namespace

std::string RunFile::contents() const {
    if (!packed) {
        return read_file(path).value_or("");
    }
    std::string bytes = packed->read();
    if (std::cmp_not_equal(hdf5::crc32_of(bytes), crc32)) {
        throw Error{"checksum mismatch"};
    }
    return bytes;
}

bool is_packed_run(const fs::path& path) {
    return hdf5::is_pack(without_last_slash(path));
}

std::optional<std::vector<RunFile>> list_folder(const fs::path& run, std::string_view folder) {
    if (is_packed_run(run)) {
        return list_packed_folder(without_last_slash(run), folder);
    }
    if (std::error_code ignored; !fs::is_directory(run / folder, ignored)) {
        return std::nullopt;
    }
    std::vector<fs::path> entries = entries_of(run / folder);
    std::sort(entries.begin(), entries.end());
    std::vector<RunFile> files;
    files.reserve(entries.size());
    for (fs::path& entry : entries) {
        files.push_back({std::move(entry)});
    }
    return files;
}

} // namespace stepprof::analysis
