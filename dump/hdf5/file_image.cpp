#include "dump/hdf5/file_image.hpp"

#include "utils/base/error.hpp"

#include <new>

namespace stepprof::hdf5 {
namespace {

constexpr std::size_t kGrowthStep = std::size_t{8} << 10U;
constexpr unsigned kMostTables = 16;

// H5Fget_file_image() gives an unreadable file in this format before libhdf5 1.12, so we lend the
// in-memory driver a buffer through these callbacks and take it back once the file is closed.

void* resize(void* /*old*/, std::size_t size, H5FD_file_image_op_t /*operation*/, void* image) {
    try {
        static_cast<std::string*>(image)->resize(size);
        return static_cast<std::string*>(image)->data();
    } catch (const std::bad_alloc&) {
        return nullptr;
    }
}

void* allocate(std::size_t size, H5FD_file_image_op_t operation, void* image) {
    return resize(nullptr, size, operation, image);
}

H5FD_file_image_callbacks_t lending(std::string& image) {
    return {
        .image_malloc = allocate,
        .image_memcpy = nullptr,
        .image_realloc = resize,
        .image_free = [](void*, H5FD_file_image_op_t, void*) -> herr_t { return 0; },
        .udata_copy = [](void* same) { return same; },
        .udata_free = [](void*) -> herr_t { return 0; },
        .udata = &image,
    };
}

/// The buffer grows in steps, and the superblock knows where the file really ends.
std::size_t end_of_file(const std::string& image, std::size_t left_out) {
    constexpr std::size_t field = 28; // In versions 2 and 3, with 8-byte addresses.
    std::size_t end = 0;
    for (std::size_t byte = 0; byte < 8 && field + byte < image.size(); ++byte) {
        end |= std::size_t{static_cast<unsigned char>(image[field + byte])} << (8 * byte);
    }
    if (end <= left_out || end - left_out > image.size()) {
        throw Error{"libhdf5 left the file unfinished"};
    }
    return end - left_out;
}

Handle access_options(std::string& image) {
    Handle options{H5Pcreate(H5P_FILE_ACCESS)};
    auto callbacks = lending(image);
    checked(H5Pset_fapl_core(options, kGrowthStep, false));
    checked(H5Pset_file_image_callbacks(options, &callbacks));
    checked(H5Pset_libver_bounds(options, H5F_LIBVER_V110, H5F_LIBVER_V110));
    checked(H5Pset_meta_block_size(options, 0));
    checked(H5Pset_small_data_block_size(options, 0));
    return options;
}

Handle creation_options() {
    Handle options{H5Pcreate(H5P_FILE_CREATE)};
    checked(H5Pset_obj_track_times(options, false));
    checked(H5Pset_link_phase_change(options, kMostTables, kMostTables));
    return options;
}

} // namespace

std::string build_file_image(const std::function<void(const Handle& file)>& fill,
                             std::size_t left_out) {
    silence_library();
    static std::string image;
    static const Handle access = access_options(image);
    static const Handle creation = creation_options();

    image.clear();
    // The driver reads a file of this name if there is one, and there cannot be.
    Handle file{H5Fcreate("/dev/null/image", H5F_ACC_TRUNC, creation, access)};
    fill(file);
    checked(H5Fclose(file.release()));
    return image.substr(0, end_of_file(image, left_out));
}

} // namespace stepprof::hdf5
