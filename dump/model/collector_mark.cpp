#include "dump/model/collector_mark.hpp"

#include "utils/base/file.hpp"
#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <sys/stat.h>
#include <unistd.h>

namespace stepprof::model {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = ".collector.";
constexpr std::array<std::string_view, 4> kStates{"running", "done", "lost", "replaced"};

/// The node's name up to its first dot, in letters that are safe in a file name, and the attempt.
CollectorMark mark_for(const fs::path& directory, const std::string& node, int attempt) {
    std::string name = split(node, '.').front();
    std::erase_if(name, [](unsigned char letter) {
        return std::isalnum(letter) == 0 && letter != '-' && letter != '_';
    });
    name = name.empty() ? "node" : name;
    name = attempt == 1 ? name : fmt::format("{}~{}", name, attempt);
    return {directory / (std::string{kPrefix} + name), name};
}

std::string contents_of(const CollectorMark& mark) {
    std::string text = fmt::format("{}\n", kStates[static_cast<std::size_t>(mark.state)]);
    if (mark.state == CollectorState::Running) {
        return text + fmt::format("{}\n{}\n{}\n", pid_space(), getpid(),
                                  process_start(getpid()).value_or(0));
    }
    for (const auto& [key, file] : mark.ends) {
        text += fmt::format("{} {} {}\n", key.rank, key.process, file);
    }
    return text;
}

bool is_alive(const std::vector<std::string>& lines, const struct stat& status) {
    if (lines.size() < 4) {
        return false;
    }
    if (lines[1] != pid_space()) {
        return unix_now() - to_nanoseconds(status.st_mtim) < 3 * kHeartbeat;
    }
    const auto start = process_start(to_integer(lines[2]).value_or(0));
    return start && start == to_integer(lines[3]);
}

std::vector<ProcessEnd> ends_in(const std::vector<std::string>& lines) {
    const auto number = [](const std::string& word) {
        return static_cast<std::int32_t>(
            std::clamp<std::int64_t>(to_integer(word).value_or(0), 0, 1 << 30));
    };
    std::vector<ProcessEnd> ends;
    for (const std::string& line : lines) {
        if (const auto words = split(line, ' '); words.size() == 3) {
            ends.push_back({{number(words[0]), number(words[1])}, words[2]});
        }
    }
    return ends;
}

} // namespace

CollectorMark CollectorMark::claim(const fs::path& directory, const std::string& node) {
    for (int attempt = 1;; ++attempt) {
        CollectorMark mark = mark_for(directory, node, attempt);
        if (claim_file(mark.file, contents_of(mark))) {
            return mark;
        }
    }
}

std::optional<CollectorMark> CollectorMark::read(const fs::path& file) {
    const std::string name = file.filename();
    struct stat status {};
    if (!name.starts_with(kPrefix) || name.find('.', kPrefix.size()) != std::string::npos ||
        stat(file.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    const auto contents = read_file(file);
    const auto lines = split(contents.value_or(""), '\n');
    const auto* word = std::find(kStates.begin(), kStates.end(), lines.front());
    CollectorMark mark{file, name.substr(kPrefix.size()),
                       word != kStates.end() ? static_cast<CollectorState>(word - kStates.begin())
                                             : CollectorState::Lost,
                       ends_in(lines)};
    if (mark.state == CollectorState::Running && !is_alive(lines, status)) {
        if (read_file(file) != contents) {
            return read(file); // It may have finished in good order since the first look.
        }
        mark.state = CollectorState::Lost;
        mark.abandoned = true;
    }
    return mark;
}

std::vector<CollectorMark> CollectorMark::read_all(const fs::path& directory,
                                                   const std::string& node) {
    std::vector<CollectorMark> marks;
    while (auto mark = read(mark_for(directory, node, static_cast<int>(marks.size()) + 1).file)) {
        marks.push_back(std::move(*mark));
    }
    return marks;
}

void CollectorMark::write() const {
    replace_file(file, contents_of(*this));
}

} // namespace stepprof::model
