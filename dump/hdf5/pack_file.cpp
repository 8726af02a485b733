#include "dump/hdf5/pack_file.hpp"

#include "dump/hdf5/file_image.hpp"
#include "dump/hdf5/stored_file.hpp"

#include <fstream>

namespace stepprof::hdf5 {
namespace {

constexpr Format kPackFormat{"stepprof_pack", 1, 0};
constexpr const char* kMembers = "files";
constexpr const char* kBytes = "bytes";

/// libhdf5 gives a dataset its place at the first write, and that is then the end of the file.
haddr_t reserve_bytes(const Handle& file, hsize_t size) {
    const Handle options{H5Pcreate(H5P_DATASET_CREATE)};
    checked(H5Pset_obj_track_times(options, false));
    checked(H5Pset_fill_time(options, H5D_FILL_TIME_NEVER));
    const Handle space{H5Screate_simple(1, &size, nullptr)};
    const Handle dataset{
        H5Dcreate2(file, kBytes, H5T_STD_U8LE, space, H5P_DEFAULT, options, H5P_DEFAULT)};
    const hsize_t first = 0;
    const hsize_t one = 1;
    const unsigned char byte = 0;
    checked(H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, nullptr, &one, nullptr));
    checked(H5Dwrite(dataset, H5T_NATIVE_UINT8, Handle{H5Screate_simple(1, &one, nullptr)}, space,
                     H5P_DEFAULT, &byte));
    return H5Dget_offset(dataset);
}

bool has_signature(const std::filesystem::path& file) {
    constexpr std::string_view signature = "\x89HDF\r\n\x1a\n";
    std::string start(signature.size(), ' ');
    if (std::error_code ignored; is_regular_file(file, ignored)) {
        std::ifstream{file, std::ios::binary}.read(start.data(), std::ssize(start));
    }
    return start == signature;
}

} // namespace

std::string encode_pack_head(const std::vector<Member>& members) {
    const auto size =
        static_cast<hsize_t>(members.empty() ? 0 : members.back().offset + members.back().size);
    const std::scoped_lock lock{library_mutex};
    haddr_t start = 0;
    std::string head = build_file_image(
        [&](const Handle& file) {
            write_version(file, kPackFormat);
            write_table(file, kMembers, pack(Schema{}, members));
            start = reserve_bytes(file, size);
        },
        size);
    if (start != head.size()) {
        throw Error{"libhdf5 has not left room for the run's files at the end"};
    }
    return head;
}

bool is_pack(const std::filesystem::path& file) {
    return has_signature(file) && reading(file, [&file] {
               try {
                   return checked(H5Aexists(open_for_reading(file), kPackFormat.attribute)) > 0;
               } catch (const Error&) {
                   return true;
               }
           });
}

PackIndex read_pack_index(const std::filesystem::path& file) {
    return reading(file, [&file] {
        const Handle opened = open_for_reading(file);
        check_version(opened, kPackFormat);
        const Handle bytes = open_dataset(opened, kBytes);
        const haddr_t start = H5Dget_offset(bytes);
        const hsize_t size = H5Dget_storage_size(bytes);
        hsize_t whole = 0;
        checked(H5Fget_filesize(opened, &whole));
        if (start > whole || size > whole - start) {
            throw Error{"its dataset 'bytes' is not in one piece, as after h5repack with a filter"};
        }
        PackIndex index{unpack<Member>(Schema{}, {opened, kMembers}),
                        static_cast<std::int64_t>(start)};
        for (const Member& member : index.members) {
            if (member.offset < 0 || member.size < 0 ||
                member.size > static_cast<std::int64_t>(size) - member.offset ||
                member.name.empty() || member.name.starts_with('/')) {
                throw Error{"its entry for " + quote(member.name) + " is impossible"};
            }
        }
        return index;
    });
}

} // namespace stepprof::hdf5
