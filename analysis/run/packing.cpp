#include "analysis/run/packing.hpp"

#include "dump/hdf5/inflate.hpp"
#include "utils/base/file.hpp"
#include "utils/base/wire.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include <fcntl.h>
#include <unistd.h>

namespace stepprof::hdf5 {

// NOLINTNEXTLINE(misc-use-internal-linkage): lookup by argument skips unnamed namespaces
auto fields_of(Either<Member> auto& member) {
    auto& [name, offset, size, crc32] = member;
    return std::tie(name, offset, size, crc32);
}

} // namespace stepprof::hdf5

namespace stepprof::analysis {
namespace {

namespace fs = std::filesystem;
using hdf5::Member;

/// A link to a file stands for that file. Following one to a folder could lead anywhere.
void list_members(const fs::path& run, const std::string& folder, Members& members) {
    std::vector<fs::path> entries = entries_of(run / folder);
    std::sort(entries.begin(), entries.end());
    for (const fs::path& entry : entries) {
        std::error_code error;
        const std::string name = folder + entry.filename().string();
        if (const auto size = fs::file_size(entry, error); !error) {
            members.push_back({.name = name, .size = static_cast<std::int64_t>(size)});
        } else if (fs::is_directory(fs::symlink_status(entry, error))) {
            members.push_back({.name = name + '/'});
            list_members(run, name + '/', members);
        } else {
            throw Error{entry.string() + ": it is neither a file nor a folder of the run's own, so "
                                         "it cannot be packed; move it away"};
        }
    }
}

Members members_of(const fs::path& run) {
    Members members;
    list_members(run, "", members);
    std::int64_t offset = 0;
    for (Member& member : members) {
        member.offset = std::exchange(offset, offset + member.size);
    }
    return members;
}

Error has_changed(const fs::path& path) {
    return Error{path.string() + ": it has changed while the run was being packed; try again once "
                                 "nothing writes there"};
}

std::string contents_of(const fs::path& run, const Member& member) {
    const fs::path path = run / member.name;
    return about(path, [&] { return model::PackedAt{path, 0, member.size}.read(); });
}

/// Shares the members out in batches, each of which follows `request` in its task.
void share_members(const Run& run, const std::string& activity, Job job, const std::string& request,
                   const Members& members, const std::function<void(std::string_view)>& take) {
    constexpr std::int64_t batch_bytes = std::int64_t{16} << 20U;
    constexpr std::size_t batch_files = 1024;
    std::vector<std::span<const Member>> batches;
    for (std::size_t first = 0, next = 1; next <= members.size(); ++next) {
        if (next == members.size() || next - first == batch_files ||
            members[next].offset - members[first].offset >= batch_bytes) {
            batches.emplace_back(&members[first], next - first);
            first = next;
        }
    }
    Progress progress{run.crew(), activity + " " + run.path().string(), members.size()};
    run.crew().share(
        job, batches.size(), [&](std::size_t batch) { return request + to_wire(batches[batch]); },
        [&](std::size_t batch, std::string_view result) {
            take(result);
            progress.advance(batches[batch].size());
        });
}

/// A pack that is being written. Its errors speak of the name that it will get.
class PackDraft {
public:
    PackDraft(const fs::path& path, std::string name)
        : path_{path}, name_{std::move(name)}, file_{open(path.c_str(), O_WRONLY | O_CLOEXEC)} {
        require(static_cast<bool>(file_));
    }

    /// So that a full disk shows at once, where the file system can tell.
    void reserve(std::int64_t size) const {
        require(fallocate(file_.get(), 0, 0, size) == 0 ||
                (errno != ENOSPC && errno != EDQUOT && errno != EFBIG));
    }

    void write(std::int64_t offset, std::string_view bytes) const {
        require(lseek(file_.get(), offset, SEEK_SET) == offset && write_all(file_.get(), bytes));
    }

    /// What is read afterwards comes from the disk, not from the cache.
    void flush(std::int64_t offset, std::int64_t size) const {
        require(file_.get() >= 0 && fsync(file_.get()) == 0);
        posix_fadvise(file_.get(), offset, size, POSIX_FADV_DONTNEED);
    }

    [[nodiscard]] std::string read(std::int64_t offset, std::int64_t size) const {
        return about(name_, [&] { return model::PackedAt{path_, offset, size}.read(); });
    }

    [[nodiscard]] Error differs(const std::string& what) const {
        return Error{name_ + ": " + what +
                     " does not read back as it was written; try another disk"};
    }

private:
    void require(bool succeeded) const {
        if (!succeeded) {
            throw system_failure("cannot write " + name_);
        }
    }

    fs::path path_;
    std::string name_;
    Descriptor file_;
};

} // namespace

std::string examine_files(std::string_view task) {
    fs::path run;
    Members members;
    from_wire(task, run, members);
    std::string checksums;
    for (const Member& member : members) {
        wire::put(checksums, hdf5::crc32_of(contents_of(run, member)));
    }
    return checksums;
}

Members examine_run(const Run& run) {
    Members members = members_of(run.path());
    std::size_t next = 0;
    share_members(run, "examining", examine_files, to_wire(run.path()), members,
                  [&](std::string_view checksums) {
                      while (!checksums.empty()) {
                          members[next++].crc32 = wire::taken<std::uint32_t>(checksums);
                      }
                  });
    return members;
}

std::string copy_files(std::string_view task) {
    fs::path run;
    fs::path pack;
    std::string name;
    std::int64_t start = 0;
    Members members;
    from_wire(task, run, pack, name, start, members);
    std::string batch;
    for (const Member& member : members) {
        const std::string contents = contents_of(run, member);
        if (std::cmp_not_equal(hdf5::crc32_of(contents), member.crc32)) {
            throw has_changed(run / member.name);
        }
        batch += contents;
    }
    const PackDraft draft{pack, name};
    const std::int64_t offset = start + members.front().offset;
    draft.write(offset, batch);
    draft.flush(offset, std::ssize(batch));
    if (draft.read(offset, std::ssize(batch)) != batch) {
        throw draft.differs("the part from " + members.front().name + " on");
    }
    return {};
}

std::int64_t write_pack(const Run& run, const Members& members, const fs::path& pack,
                        const std::string& name) {
    const std::string head = hdf5::encode_pack_head(members);
    const std::int64_t start = std::ssize(head);
    const std::int64_t size = start + members.back().offset + members.back().size;
    const PackDraft draft{pack, name};
    draft.reserve(size);
    share_members(run, "packing", copy_files, to_wire(run.path(), pack, name, start), members,
                  [](std::string_view /*nothing*/) {});
    // Until here the draft is no HDF5 file, so one that is left behind cannot pass for a run.
    draft.write(0, head);
    draft.flush(0, start);
    if (const hdf5::PackIndex index = hdf5::read_pack_index(pack);
        index.start != start || index.members != members) {
        throw draft.differs("its table of files");
    }
    return size;
}

void remove_packed(const Run& run, const Members& members) {
    if (examine_run(run) != members) {
        throw Error{run.path().string() + " has changed since it was packed, so it is kept"};
    }
    const auto remove = [](const fs::path& path) {
        if (std::error_code error; !fs::remove(path, error)) {
            throw system_failure("cannot remove " + path.string(), error.value());
        }
    };
    const fs::path directory = fs::canonical(run.path());
    std::for_each(members.rbegin(), members.rend(),
                  [&](const Member& member) { remove(directory / member.name); });
    remove(directory);
}

} // namespace stepprof::analysis
