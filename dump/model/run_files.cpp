#include "dump/model/run_files.hpp"

#include "dump/model/words.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <fmt/format.h>

#include <tuple>

#include <fcntl.h>
#include <unistd.h>

namespace stepprof::model {

std::string snapshot_file_name(const Header& header) {
    if (header.series == Series::Open) {
        return fmt::format("open.{}.h5", header.collector);
    }
    return fmt::format("{}-{:06}.{}.h5", word_for(header.series), header.index, header.collector);
}

std::optional<SnapshotName> parse_snapshot_file_name(std::string_view name) {
    const auto parts = split(name, '.');
    if (parts.size() != 3 || parts[2] != "h5") {
        return std::nullopt;
    }
    const auto words = split(parts[0], '-');
    const auto series = from_word<Series>(words.front());
    const bool open = series == Series::Open;
    const auto index = open ? 0 : to_integer(words.back());
    if (!series || !index || words.size() != (open ? 1 : 2)) {
        return std::nullopt;
    }
    return SnapshotName{*series, *index, split(parts[1], '+').front()};
}

std::string node_of(const std::string& collector) {
    return collector.substr(0, collector.find('~'));
}

std::string PackedAt::read() const {
    const Descriptor file{open(pack.c_str(), O_RDONLY | O_CLOEXEC)};
    std::string bytes(static_cast<std::size_t>(size), '\0');
    for (std::int64_t done = 0; done < size;) {
        const ssize_t count = file ? pread(file.get(), bytes.data() + done,
                                           static_cast<std::size_t>(size - done), offset + done)
                                   : -1;
        if (count == 0) {
            throw Error{"the file is cut short"};
        }
        if (count < 0 && errno != EINTR) {
            throw system_failure("cannot read it");
        }
        done += std::max<ssize_t>(count, 0);
    }
    return bytes;
}

bool SnapshotFile::operator<(const SnapshotFile& other) const {
    // Of the open intervals that a node's collectors have left, the latest one's has to come first.
    const auto recency = [](const SnapshotName& file) {
        const auto attempt = to_integer(split(file.collector, '~').back());
        return file.series == Series::Open && file.collector.find('~') != std::string::npos
                   ? -attempt.value_or(0)
                   : 0;
    };
    if (name.series != other.name.series || name.index != other.name.index) {
        return std::tie(name.series, name.index) < std::tie(other.name.series, other.name.index);
    }
    return std::pair{recency(name), path} < std::pair{recency(other.name), other.path};
}

} // namespace stepprof::model
