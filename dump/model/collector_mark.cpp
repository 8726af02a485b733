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
constexpr std::array<std::string_view, 3> kStates{"running", "done", "lost"};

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

/// A line that a full disk has cut short lacks its full stop, and does not spoil the next.
std::string line_for(const MarkEntry& entry) {
    return fmt::format("\n{} {} {} {} .", entry.key.rank, entry.key.process, entry.began,
                       entry.end_file.empty() ? "-" : entry.end_file);
}

std::string contents_of(const CollectorMark& mark) {
    std::string text{kStates[static_cast<std::size_t>(mark.state)]};
    if (mark.state == CollectorState::Running) {
        text +=
            fmt::format("\n{}\n{}\n{}", pid_space(), getpid(), process_start(getpid()).value_or(0));
    }
    for (const MarkEntry& entry : mark.entries) {
        text += line_for(entry);
    }
    for (const auto& [intervals, steps] : mark.spans) {
        text += fmt::format("\nsteps {} {} {} {} .", intervals.first, intervals.last, steps.first,
                            steps.last);
    }
    return text + "\n";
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

std::vector<MarkEntry> entries_in(const std::vector<std::string>& lines) {
    const auto number = [](const std::string& word) {
        return static_cast<std::int32_t>(
            std::clamp<std::int64_t>(to_integer(word).value_or(0), 0, 1 << 30));
    };
    std::vector<MarkEntry> entries;
    for (const std::string& line : lines) {
        if (const auto words = split(line, ' '); words.size() == 5 && words[4] == ".") {
            entries.push_back({{number(words[0]), number(words[1])},
                               to_integer(words[2]).value_or(0),
                               words[3] == "-" ? "" : words[3]});
        }
    }
    return entries;
}

std::vector<StepSpan> spans_in(const std::vector<std::string>& lines) {
    std::vector<StepSpan> spans;
    for (const std::string& line : lines) {
        const auto words = split(line.starts_with("steps ") ? line : "", ' ');
        std::vector<std::int64_t> numbers;
        for (const std::string& word : words) {
            if (const auto number = to_integer(word)) {
                numbers.push_back(*number);
            }
        }
        if (words.size() == 6 && words.back() == "." && numbers.size() == 4 &&
            is_figure(numbers[0], spans.empty() ? 0 : spans.back().intervals.last + 1) &&
            is_figure(numbers[1], numbers[0])) {
            spans.push_back({{numbers[0], numbers[1]}, {numbers[2], numbers[3]}});
        }
    }
    return spans;
}

} // namespace

bool CollectorMark::is_named(const std::string& name) {
    return name.starts_with(kPrefix) && name.find('.', kPrefix.size()) == std::string::npos;
}

CollectorMark CollectorMark::claim(const fs::path& directory, const std::string& node,
                                   const std::vector<MarkEntry>& entries) {
    for (int attempt = 1;; ++attempt) {
        CollectorMark mark = mark_for(directory, node, attempt);
        mark.entries = entries;
        if (claim_file(mark.file, contents_of(mark))) {
            return mark;
        }
    }
}

CollectorMark CollectorMark::parse(const fs::path& file, std::string_view contents) {
    const std::string name = file.filename();
    const auto lines = split(contents, '\n');
    const auto* word = std::find(kStates.begin(), kStates.end(), lines.front());
    return CollectorMark{file, name.substr(kPrefix.size()),
                         word != kStates.end() ? static_cast<CollectorState>(word - kStates.begin())
                                               : CollectorState::Lost,
                         entries_in(lines), spans_in(lines)};
}

std::optional<CollectorMark> CollectorMark::read(const fs::path& file) {
    struct stat status {};
    if (!is_named(file.filename()) || stat(file.c_str(), &status) != 0 ||
        !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    const std::string contents = read_file(file).value_or("");
    CollectorMark mark = parse(file, contents);
    if (mark.state == CollectorState::Running && !is_alive(split(contents, '\n'), status)) {
        if (read_file(file).value_or("") != contents) {
            return read(file); // It may have finished in good order since the first look.
        }
        mark.state = CollectorState::Lost;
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

void CollectorMark::append(const MarkEntry& entry) {
    append_to_file(file, line_for(entry));
    entries.push_back(entry);
}

} // namespace stepprof::model
