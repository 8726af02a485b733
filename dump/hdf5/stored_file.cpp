#include "dump/hdf5/stored_file.hpp"

#include <fmt/format.h>

#include <array>

#include <unistd.h>

namespace stepprof::hdf5 {
namespace {

namespace fs = std::filesystem;
using Version = std::array<std::int32_t, 2>;

constexpr const char* kNameTails = "name_tails";

Handle open_packed(const model::PackedAt& place) {
    std::string image;
    {
        const Unlocked meanwhile;
        image = place.read();
    }
    if (image.empty()) {
        throw Error{"the file is empty"};
    }
    // The driver tells open images apart by their names, which must not be those of any file.
    static std::uint64_t images = 0;
    const std::string name = fmt::format("/dev/null/{}", ++images);
    silence_library();
    const Handle options{H5Pcreate(H5P_FILE_ACCESS)};
    checked(H5Pset_fapl_core(options, image.size(), false));
    checked(H5Pset_file_image(options, image.data(), image.size()));
    return Handle{H5Fopen(name.c_str(), H5F_ACC_RDONLY, options)};
}

} // namespace

void write_version(const Handle& file, const Format& format) {
    const Version version{format.major, format.minor};
    const hsize_t size = version.size();
    const Handle space{H5Screate_simple(1, &size, nullptr)};
    const Handle attribute{
        H5Acreate2(file, format.attribute, H5T_NATIVE_INT32, space, H5P_DEFAULT, H5P_DEFAULT)};
    checked(H5Awrite(attribute, H5T_NATIVE_INT32, version.data()));
}

Handle open_for_reading(const fs::path& path, const std::optional<model::PackedAt>& packed) {
    if (packed) {
        return open_packed(*packed);
    }
    std::error_code error;
    if (fs::is_other(path, error)) {
        throw Error{"not a regular file"};
    }
    const auto size = fs::file_size(path, error);
    if (error || access(path.c_str(), R_OK) != 0) {
        throw system_failure("cannot read it", error ? error.value() : errno);
    }
    if (size == 0) {
        throw Error{"the file is empty"};
    }
    silence_library();
    // Published files never change, and NFS and Lustre often have no locks to give.
    const Handle options{H5Pcreate(H5P_FILE_ACCESS)};
    checked(H5Pset_file_locking(options, false, true));
    return Handle{H5Fopen(path.c_str(), H5F_ACC_RDONLY, options)};
}

std::int32_t check_version(const Handle& file, const Format& format) {
    if (checked(H5Aexists(file, format.attribute)) == 0) {
        throw Error{"not a stepprof file"};
    }
    Version version{};
    const Handle attribute{H5Aopen(file, format.attribute, H5P_DEFAULT)};
    if (H5Sget_simple_extent_npoints(Handle{H5Aget_space(attribute)}) != std::ssize(version)) {
        throw Error{"its format version is unreadable"};
    }
    checked(H5Aread(attribute, H5T_NATIVE_INT32, version.data()));
    if (version[0] < 1 || version[1] < 0) {
        throw Error{"its format version is unreadable"};
    }
    if (version[0] > format.major) {
        throw Error{fmt::format("its format is {}.{}, and this stepprof reads up to {}.x; use a "
                                "newer stepprof",
                                version[0], version[1], format.major)};
    }
    return version[1];
}

void write_header(const Handle& file, const Schema& schema, const model::Header& header) {
    write_version(file, kRunFormat);
    write_table(file, "run", pack(schema, std::vector{header}));
}

model::Header read_header(const Handle& file, const Schema& schema) {
    const auto headers = unpack<model::Header>(schema, {file, "run"});
    if (headers.size() != 1) {
        throw Error{"the table 'run' does not have one row"};
    }
    return headers.front();
}

void write_paths(const Handle& file, const Schema& schema, std::vector<model::Path> paths) {
    std::vector<NameTail> tails;
    for (std::size_t id = 0; id < paths.size(); ++id) {
        std::string& name = paths[id].name;
        for (std::size_t start = kNameWidth; start < name.size(); start += kNameWidth) {
            tails.push_back({static_cast<model::PathId>(id), name.substr(start, kNameWidth)});
        }
        name.resize(std::min(name.size(), kNameWidth));
    }
    write_table(file, "paths", pack(schema, paths));
    write_if_any(file, kNameTails, schema, tails);
}

std::vector<model::Path> read_paths(const Handle& file, const Schema& schema) {
    auto paths = unpack<model::Path>(schema, {file, "paths"});
    for (const NameTail& tail : read_if_any<NameTail>(file, kNameTails, schema)) {
        if (tail.path < 0 || tail.path >= std::ssize(paths)) {
            throw Error{"the tail of a name belongs to no path"};
        }
        paths[static_cast<std::size_t>(tail.path)].name += tail.text;
    }
    return paths;
}

} // namespace stepprof::hdf5
