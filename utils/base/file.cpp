#include "utils/base/file.hpp"

#include "utils/base/error.hpp"
#include "utils/base/time.hpp"

#include <array>
#include <charconv>
#include <cstdio>

#include <fcntl.h>
#include <sys/random.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stepprof {
namespace {

namespace fs = std::filesystem;

/// Writing past the limit raises SIGXFSZ, which would kill the application.
bool within_size_limit(std::size_t size) {
    rlimit limit{};
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur) {
        errno = EFBIG;
        return false;
    }
    return true;
}

Descriptor create(const fs::path& path, mode_t mode) {
    return Descriptor{open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode)};
}

/// A hidden file beside `target`, removed at the end of the scope if it is still there.
class Draft {
public:
    Draft(const fs::path& target, std::string_view contents, bool durable, mode_t mode)
        : path_{target.parent_path() / (".draft-" + unique_name())} {
        Descriptor file = create(path_, mode);
        if (!file || !within_size_limit(contents.size()) || !write_all(file.get(), contents) ||
            (durable && fsync(file.get()) != 0 && errno != EINVAL) || close(file.release()) != 0) {
            const int code = errno;
            unlink(path_.c_str());
            throw system_failure("cannot write " + target.string(), code);
        }
    }
    Draft(const Draft&) = delete;
    Draft& operator=(const Draft&) = delete;
    ~Draft() {
        if (!path_.empty()) {
            unlink(path_.c_str());
        }
    }

    bool rename_to(const fs::path& target) {
        if (std::rename(path_.c_str(), target.c_str()) != 0) {
            return false;
        }
        path_.clear();
        return true;
    }

    [[nodiscard]] bool link_to(const fs::path& target) const {
        return link(path_.c_str(), target.c_str()) == 0;
    }

private:
    fs::path path_;
};

} // namespace

Descriptor::~Descriptor() {
    if (number_ >= 0) {
        close(number_);
    }
}

Descriptor clear_of_standard_streams(Descriptor file) noexcept {
    if (file && file.get() <= STDERR_FILENO) {
        return Descriptor{fcntl(file.get(), F_DUPFD_CLOEXEC, STDERR_FILENO + 1)};
    }
    return file;
}

std::optional<std::string> read_file(const fs::path& path) {
    return read_file_in({}, path);
}

std::optional<std::string> read_file_in(const Descriptor& directory, const std::string& name) {
    const Descriptor file{openat(directory ? directory.get() : AT_FDCWD, name.c_str(),
                                 O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    if (struct stat status{};
        !file || fstat(file.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    std::string contents;
    std::array<char, 4096> block{};
    for (;;) {
        const ssize_t size = read(file.get(), block.data(), block.size());
        if (size == 0) {
            return contents;
        }
        if (size > 0) {
            contents.append(block.data(), static_cast<std::size_t>(size));
        } else if (errno != EINTR) {
            return std::nullopt;
        }
    }
}

std::vector<fs::path> entries_of(const fs::path& directory) {
    std::vector<fs::path> entries;
    std::error_code error;
    for (fs::directory_iterator entry{directory, error}, end; !error && entry != end;
         entry.increment(error)) {
        entries.push_back(entry->path());
    }
    if (error) {
        throw system_failure(directory.string(), error.value());
    }
    return entries;
}

bool write_all(int descriptor, std::string_view contents) noexcept {
    while (!contents.empty()) {
        const ssize_t size = write(descriptor, contents.data(), contents.size());
        if (size >= 0) {
            contents.remove_prefix(static_cast<std::size_t>(size));
        } else if (errno != EINTR) {
            return false;
        }
    }
    return true;
}

void append_to_file(const fs::path& path, std::string_view contents) {
    const Descriptor file{open(path.c_str(), O_WRONLY | O_APPEND | O_CLOEXEC)};
    if (!file || !write_all(file.get(), contents)) {
        throw system_failure("cannot write " + path.string());
    }
}

void replace_file(const fs::path& path, std::string_view contents) {
    Draft draft{path, contents, true, kFileMode};
    if (!draft.rename_to(path)) {
        throw system_failure("cannot write " + path.string());
    }
}

bool claim_file(const fs::path& path, std::string_view contents, mode_t mode) {
    Draft draft{path, contents, false, mode};
    if (draft.link_to(path)) {
        return true;
    }
    // Without hard links, an exclusive create decides the race and the contents follow.
    if (errno != EEXIST && create(path, mode) && draft.rename_to(path)) {
        return true;
    }
    if (errno == EEXIST) { // NOLINT(clang-analyzer-unix.Errno): one of the three has just failed
        return false;
    }
    throw system_failure("cannot write " + path.string());
}

std::uint64_t random_bits() noexcept {
    std::uint64_t bits = 0;
    if (getrandom(&bits, sizeof bits, GRND_NONBLOCK) != sizeof bits) {
        bits = static_cast<std::uint64_t>(unix_now()) ^ static_cast<std::uint64_t>(getpid()) << 40U;
    }
    return bits;
}

std::string unique_name() {
    std::array<char, 16> digits{};
    return {digits.data(), std::to_chars(digits.begin(), digits.end(), random_bits(), 16).ptr};
}

} // namespace stepprof
