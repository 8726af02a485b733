#include "dump/model/control_folder.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace stepprof::model {
namespace {

constexpr mode_t kOwnersFolder = 0755;
constexpr mode_t kOwnersFile = 0644;

void require_owners(const struct stat& status, uid_t owner, const std::filesystem::path& path) {
    if (status.st_uid != owner) {
        throw NotTheOwners{path.string() + " belongs to user " + std::to_string(status.st_uid) +
                           ", and not to the run's owner"};
    }
    if ((status.st_mode & (S_IWGRP | S_IWOTH)) != 0 || S_ISLNK(status.st_mode)) {
        throw NotTheOwners{path.string() +
                           " is a link, or others than the run's owner may write it"};
    }
}

} // namespace

ControlFolder::ControlFolder(const std::filesystem::path& run, uid_t owner)
    : path_{run / kControlFolder}, owner_{owner}, folder_{open(path_.c_str(),
                                                               O_RDONLY | O_DIRECTORY | O_NOFOLLOW |
                                                                   O_CLOEXEC)} {
    if (!folder_) {
        // A network file system remembers that a name is missing until its directory is opened.
        const Descriptor refreshed{open(run.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC)};
    }
    if (struct stat status{};
        (folder_ ? fstat(folder_.get(), &status) : lstat(path_.c_str(), &status)) == 0) {
        require_owners(status, owner_, path_);
    }
}

ControlFolder ControlFolder::create(const std::filesystem::path& run) {
    if (const auto path = run / kControlFolder;
        mkdir(path.c_str(), kOwnersFolder) != 0 && errno != EEXIST) {
        throw system_failure("cannot create " + path.string());
    }
    return {run, geteuid()};
}

/// Only the owner can change what the folder holds, so a file stays the one that has been checked.
template <class Record>
std::optional<Record> ControlFolder::read(const std::string& name, std::int64_t number,
                                          std::optional<Record> (*decode)(std::string_view)) const {
    struct stat status {};
    if (!folder_ || fstatat(folder_.get(), name.c_str(), &status, AT_SYMLINK_NOFOLLOW) != 0) {
        return std::nullopt;
    }
    require_owners(status, owner_, path_ / name);
    const std::string text = read_file_in(folder_, name).value_or("");
    return about((path_ / name).string(), [&] {
        auto record = decode(text);
        // Where there are no hard links, a file is empty for a moment.
        if (record ? record->number != number : !text.empty()) {
            throw Error{record ? "it has another number" : "it has been cut short"};
        }
        return record;
    });
}

std::optional<Request> ControlFolder::request(std::int64_t number) const {
    return read(request_file_name(number), number, decode_request);
}

std::optional<Reply> ControlFolder::reply(std::int64_t number, const std::string& from) const {
    return read(reply_file_name(number, from), number, decode_reply);
}

std::optional<Decision> ControlFolder::decision(std::int64_t number) const {
    return read(decision_file_name(number), number, decode_decision);
}

void ControlFolder::post(Request& request) const {
    const auto file = [&] { return path_ / request_file_name(request.number); };
    while (access(file().c_str(), F_OK) == 0 || !claim_file(file(), encode(request), kOwnersFile)) {
        ++request.number;
    }
}

void ControlFolder::post(const Reply& reply) const {
    claim_file(path_ / reply_file_name(reply.number, reply.collector), encode(reply), kOwnersFile);
}

void ControlFolder::propose(const Decision& decision) const {
    claim_file(path_ / decision_file_name(decision.number), encode(decision), kOwnersFile);
}

} // namespace stepprof::model
