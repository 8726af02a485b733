#include "dump/model/run_files.hpp"

#include "dump/model/words.hpp"
#include "utils/base/file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"

#include <fmt/format.h>

#include <algorithm>

#include <sys/stat.h>
#include <unistd.h>

namespace stepprof::model {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kMarkPrefix = ".collector.";

std::string mark_contents(CollectorState state) {
    if (state != CollectorState::Running) {
        return state == CollectorState::Done ? "done\n" : "lost\n";
    }
    return fmt::format("running\n{}\n{}\n{}\n", pid_space(), getpid(),
                       process_start(getpid()).value_or(0));
}

/// The node's name up to its first dot, in letters that are safe in a file name, and the attempt.
std::string collector_name(const std::string& node, int attempt) {
    std::string name = split(node, '.').front();
    std::erase_if(name, [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '-' && letter != '_';
    });
    name = name.empty() ? "node" : name;
    return attempt == 1 ? name : fmt::format("{}~{}", name, attempt);
}

} // namespace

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
    if (series == Series::Open) {
        return words.size() == 1 ? std::optional{SnapshotName{*series, 0}} : std::nullopt;
    }
    const auto index = words.size() == 2 ? to_integer(words[1]) : std::nullopt;
    return series && index ? std::optional{SnapshotName{*series, *index}} : std::nullopt;
}

ProcessKey ProcessNumbers::take(Rank rank, bool forked) {
    Taken& taken = ranks_[rank];
    return {rank, forked || std::exchange(taken.first, true) ? ++taken.further : 0};
}

std::string ProcessNumbers::text() const {
    std::string lines;
    for (const auto& [rank, taken] : ranks_) {
        lines += fmt::format("{} {:d} {}\n", rank, taken.first, taken.further);
    }
    return lines;
}

void ProcessNumbers::read(std::string_view text) {
    for (const std::string& line : split(text, '\n')) {
        if (const auto words = split(line, ' '); words.size() == 3) {
            const auto number = [&words](std::size_t i) {
                return static_cast<std::int32_t>(
                    std::clamp<std::int64_t>(to_integer(words[i]).value_or(0), 0, 1 << 30));
            };
            Taken& taken = ranks_[number(0)];
            taken = {taken.first || number(1) != 0, std::max(taken.further, number(2))};
        }
    }
}

ProcessNumbers CollectorMark::numbers_so_far(const fs::path& directory, const std::string& node) {
    ProcessNumbers numbers;
    // The previous collector may have stopped listening a moment ago, and be about to sign off.
    const Nanoseconds deadline = monotonic_now() + 200 * kMillisecond;
    for (int attempt = 1;; ++attempt) {
        const fs::path file =
            directory / (std::string{kMarkPrefix} + collector_name(node, attempt));
        while (read(file) == CollectorState::Running && monotonic_now() < deadline) {
            nap(kMillisecond);
        }
        const auto contents = read_file(file);
        if (!contents) {
            return numbers;
        }
        numbers.read(*contents);
    }
}

CollectorMark CollectorMark::claim(const fs::path& directory, const std::string& node) {
    for (int attempt = 1;; ++attempt) {
        const std::string name = collector_name(node, attempt);
        const fs::path file = directory / (std::string{kMarkPrefix} + name);
        if (claim_file(file, mark_contents(CollectorState::Running))) {
            return {file, name};
        }
    }
}

std::optional<CollectorState> CollectorMark::read(const fs::path& file) {
    if (!file.filename().string().starts_with(kMarkPrefix)) {
        return std::nullopt;
    }
    const auto contents = read_file(file);
    const auto lines = split(contents.value_or(""), '\n');
    if (lines.size() < 4 || lines[0] != "running") {
        return lines[0] == "done" ? CollectorState::Done : CollectorState::Lost;
    }
    bool alive = false;
    if (lines[1] == pid_space()) {
        const auto start = process_start(to_integer(lines[2]).value_or(0));
        alive = start && start == to_integer(lines[3]);
    } else if (struct stat status{}; stat(file.c_str(), &status) == 0) {
        alive = unix_now() - to_nanoseconds(status.st_mtim) < 3 * kHeartbeat;
    }
    if (alive) {
        return CollectorState::Running;
    }
    // It may have finished in good order since the first look.
    return read_file(file) == contents ? CollectorState::Lost : read(file);
}

void CollectorMark::write(CollectorState state, const ProcessNumbers& numbers) const {
    replace_file(file_, mark_contents(state) + numbers.text());
}

} // namespace stepprof::model
