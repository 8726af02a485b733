#include "analysis/foreign/importers.hpp"

#include "analysis/foreign/parsers.hpp"
#include "utils/base/error.hpp"
#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <fstream>

namespace stepprof::foreign {
namespace {

namespace fs = std::filesystem;

/// Gives the contents of a file to `parse`, and the file's name to any error.
template <class Parse>
auto parse_file(const fs::path& path, Parse&& parse) {
    const auto contents = read_file(path);
    if (!contents) {
        throw system_failure(path.string() + ": it cannot be read");
    }
    return about(path, [&] { return parse(*contents); });
}

bool is_file_of_type(const fs::path& path, std::string_view extension) {
    std::error_code ignored;
    return path.extension() == extension && fs::is_regular_file(path, ignored);
}

/// The thread of a file named as in profile.3.0.1.
std::optional<model::ThreadKey> tau_thread_of(const fs::path& file) {
    const std::vector<std::string> parts = split(file.filename().string(), '.');
    std::array<std::int32_t, 3> numbers{};
    if (parts.size() != numbers.size() + 1 || parts.front() != "profile") {
        return std::nullopt;
    }
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        const std::int64_t number = to_integer(parts[i + 1]).value_or(-1);
        if (number < 0 || number >= kMaxRanks) {
            return std::nullopt;
        }
        numbers[i] = static_cast<std::int32_t>(number);
    }
    return model::ThreadKey{{numbers[0], numbers[1]}, numbers[2]};
}

/// Each metric's files. Its name is its folder's, if it has one.
using TauFiles = std::map<std::string, std::map<model::ThreadKey, fs::path>>;

TauFiles tau_files(const fs::path& path) {
    constexpr std::string_view multi = "MULTI__";
    const auto metric_of = [multi](const fs::path& folder) {
        const std::string name = folder.filename();
        return name.starts_with(multi) ? name.substr(multi.size()) : "";
    };
    TauFiles files;
    std::error_code ignored;
    const auto add = [&](const fs::path& file) {
        if (const auto thread = tau_thread_of(file); thread && fs::exists(file, ignored)) {
            files[metric_of(file.parent_path())][*thread] = file;
        }
    };
    if (!fs::is_directory(path, ignored)) {
        add(path);
        return files;
    }
    for (const fs::directory_entry& entry : fs::directory_iterator{path, ignored}) {
        add(entry);
        if (!metric_of(entry).empty()) {
            for (const fs::directory_entry& inner : fs::directory_iterator{entry, ignored}) {
                add(inner);
            }
        }
    }
    return files;
}

model::Snapshot read_tau_text(const fs::path& path, const analysis::OnDamage& on_damage) {
    const TauFiles files = tau_files(path);
    if (files.size() > 1 && files.contains("")) {
        throw Error{path.string() + " holds both profile.* files and MULTI__ folders, which are "
                                    "of different runs; move one kind away"};
    }
    std::set<model::ThreadKey> threads;
    for (const auto& [metric, by_thread] : files) {
        for (const auto& [thread, file] : by_thread) {
            threads.insert(thread);
        }
    }
    TauProfile profile;
    for (const auto& [metric, by_thread] : files) {
        const fs::path folder = by_thread.begin()->second.parent_path();
        const std::size_t metrics = profile.metrics.size();
        for (const model::ThreadKey& thread : threads) {
            const auto listed = by_thread.find(thread);
            const fs::path file = listed != by_thread.end()
                                      ? listed->second
                                      : folder / fmt::format("profile.{}.{}.{}", thread.owner.rank,
                                                             thread.owner.process, thread.thread);
            try {
                parse_file(file, [&, name = metric](std::string_view text) {
                    add_tau_text(profile, thread, text, name.empty() ? "TIME" : name);
                });
            } catch (const Error& error) {
                on_damage(error.what());
            }
            if (profile.metrics.size() > metrics + 1) {
                throw Error{file.string() + ": it has another metric than the files beside it"};
            }
        }
    }
    return about(path, [&] { return to_snapshot(profile); });
}

constexpr Importer kTauText{[](const fs::path& path) { return !tau_files(path).empty(); },
                            read_tau_text};

constexpr Importer kTauPacked{[](const fs::path& path) { return is_file_of_type(path, ".ppk"); },
                              [](const fs::path& path, const analysis::OnDamage& /*on_damage*/) {
                                  return parse_file(path, [](std::string_view bytes) {
                                      return to_snapshot(parse_tau_packed(bytes));
                                  });
                              }};

constexpr Importer kCaliper{[](const fs::path& path) { return is_file_of_type(path, ".json"); },
                            [](const fs::path& path, const analysis::OnDamage& /*on_damage*/) {
                                return parse_file(path, parse_caliper);
                            }};

} // namespace

const Importer* importer_for(const fs::path& path) {
    for (const Importer* importer : {&kTauText, &kTauPacked, &kCaliper}) {
        if (importer->recognises(path)) {
            return importer;
        }
    }
    return nullptr;
}

const Importer* importer_by_contents(const fs::path& path) {
    std::string start(64, ' ');
    std::ifstream{path, std::ios::binary}.read(start.data(), std::ssize(start));
    if (start.starts_with("\x1f\x8b")) {
        return &kTauPacked;
    }
    const std::size_t first = start.find_first_not_of("\xEF\xBB\xBF \t\r\n");
    return first != std::string::npos && first == start.find_first_of("{[") ? &kCaliper : nullptr;
}

} // namespace stepprof::foreign
