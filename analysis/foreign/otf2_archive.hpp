#pragma once

#include <otf2/otf2.h>

#include <filesystem>
#include <string>

namespace stepprof::foreign {

/// An OTF2 archive that is being written. The library has one handler of errors, so there can be
/// only one of these at a time.
class Otf2Archive {
public:
    explicit Otf2Archive(std::filesystem::path directory);
    Otf2Archive(const Otf2Archive&) = delete;
    Otf2Archive& operator=(const Otf2Archive&) = delete;
    ~Otf2Archive();

    [[nodiscard]] OTF2_Archive* get() const { return archive_; }

    // These throw an Error with the library's reason if a call has failed.

    void check(OTF2_ErrorCode code) const;

    template <class Handle>
    Handle* checked(Handle* handle) const {
        check(handle == nullptr ? OTF2_ERROR_INVALID : OTF2_SUCCESS);
        return handle;
    }

    void close();

private:
    void open();
    void release() noexcept;

    std::filesystem::path directory_;
    OTF2_ErrorCode first_error_ = OTF2_SUCCESS;
    OTF2_Archive* archive_ = nullptr;
};

} // namespace stepprof::foreign
