#include "analysis/foreign/otf2_archive.hpp"

#include "utils/base/error.hpp"

#include <new>
#include <utility>

namespace stepprof::foreign {
namespace {

OTF2_ErrorCode keep_first_error(void* first, const char* /*file*/, std::uint64_t /*line*/,
                                const char* /*function*/, OTF2_ErrorCode code,
                                const char* /*format*/, va_list /*arguments*/) {
    auto& kept = *static_cast<OTF2_ErrorCode*>(first);
    // Warnings are negative.
    kept = kept == OTF2_SUCCESS && code > OTF2_SUCCESS ? code : kept;
    return code;
}

OTF2_FlushType always_flush(void* /*user*/, OTF2_FileType /*type*/, OTF2_LocationRef /*location*/,
                            void* /*caller*/, bool /*final*/) {
    return OTF2_FLUSH;
}

/// Left to itself the library gathers 128 MB for each thread. It flushes when it is refused a
/// chunk, so each buffer gets one at a time.
void* lend_chunk(void* /*user*/, OTF2_FileType /*type*/, OTF2_LocationRef /*location*/, void** lent,
                 std::uint64_t size) {
    if (*lent != nullptr) {
        return nullptr;
    }
    *lent = ::operator new(size, std::nothrow);
    return *lent;
}

void take_chunk_back(void* /*user*/, OTF2_FileType /*type*/, OTF2_LocationRef /*location*/,
                     void** lent, bool /*final*/) {
    ::operator delete(std::exchange(*lent, nullptr));
}

} // namespace

Otf2Archive::Otf2Archive(std::filesystem::path directory) : directory_{std::move(directory)} {
    OTF2_Error_RegisterCallback(keep_first_error, &first_error_);
    try {
        open();
    } catch (...) {
        release();
        throw;
    }
}

Otf2Archive::~Otf2Archive() {
    release();
}

void Otf2Archive::open() {
    // With nothing to call after a flush, the library records no event for it.
    static constexpr OTF2_FlushCallbacks flushing{always_flush, nullptr};
    static constexpr OTF2_MemoryCallbacks memory{lend_chunk, take_chunk_back};
    archive_ = checked(OTF2_Archive_Open(directory_.c_str(), "traces", OTF2_FILEMODE_WRITE,
                                         OTF2_CHUNK_SIZE_MIN, OTF2_CHUNK_SIZE_DEFINITIONS_DEFAULT,
                                         OTF2_SUBSTRATE_POSIX, OTF2_COMPRESSION_NONE));
    check(OTF2_Archive_SetFlushCallbacks(archive_, &flushing, nullptr));
    check(OTF2_Archive_SetMemoryCallbacks(archive_, &memory, nullptr));
    check(OTF2_Archive_SetSerialCollectiveCallbacks(archive_));
    check(OTF2_Archive_SetCreator(archive_, "stepprof"));
}

void Otf2Archive::release() noexcept {
    if (archive_ != nullptr) {
        OTF2_Archive_Close(archive_);
    }
    OTF2_Error_RegisterCallback(nullptr, nullptr);
}

void Otf2Archive::check(OTF2_ErrorCode code) const {
    // Some failures to write reach only the handler.
    if (const OTF2_ErrorCode cause = first_error_ == OTF2_SUCCESS ? code : first_error_;
        cause != OTF2_SUCCESS) {
        throw Error{"cannot write " + directory_.string() + ": " +
                    OTF2_Error_GetDescription(cause)};
    }
}

void Otf2Archive::close() {
    check(OTF2_Archive_Close(std::exchange(archive_, nullptr)));
}

} // namespace stepprof::foreign
