#pragma once

#include "dump/model/control.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"

namespace stepprof::model {

/// A file that someone other than the folder's owner may have written.
class NotTheOwners : public Error {
public:
    using Error::Error;
};

/// A run's control folder, as of the moment at which it is opened: opening it makes a network file
/// system look for new files. Only its owner's files count.
class ControlFolder {
public:
    /// It is empty if there is none. Throws NotTheOwners unless it is `owner`'s alone.
    ControlFolder(const std::filesystem::path& run, uid_t owner);

    /// Makes it if there is none, for this process's user. Throws an Error.
    static ControlFolder create(const std::filesystem::path& run);

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }

    // These give nothing for a file that is not there yet. They throw NotTheOwners, or an Error if
    // the file makes no sense.
    [[nodiscard]] std::optional<Request> request(std::int64_t number) const;
    [[nodiscard]] std::optional<Reply> reply(std::int64_t number, const std::string& from) const;
    [[nodiscard]] std::optional<Decision> decision(std::int64_t number) const;

    /// Gives it the first free number from its own on. These three throw an Error if they cannot
    /// write.
    void post(Request& request) const;
    void post(const Reply& reply) const;

    /// Does nothing if the matter has been decided.
    void propose(const Decision& decision) const;

private:
    template <class Record>
    std::optional<Record> read(const std::string& name, std::int64_t number,
                               std::optional<Record> (*decode)(std::string_view)) const;

    std::filesystem::path path_;
    uid_t owner_;
    Descriptor folder_;
};

} // namespace stepprof::model
