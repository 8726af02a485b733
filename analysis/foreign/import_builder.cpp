#include "analysis/foreign/import_builder.hpp"

#include "analysis/foreign/mpi_category.hpp"
#include "utils/base/error.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace stepprof::foreign {

ImportBuilder::ImportBuilder(std::vector<std::string> counters, model::Measured measured) {
    snapshot_.counters = std::move(counters);
    snapshot_.measured = measured;
}

model::PathId ImportBuilder::intern(model::Path path) {
    const auto [known, added] = categories_.try_emplace(path.name);
    if (added) {
        known->second = category_by_name(path.name);
    }
    path.category = known->second;
    return paths_.intern(path);
}

model::Process& ImportBuilder::process_of(const model::ThreadKey& thread) {
    elapsed_.try_emplace(thread);
    return processes_[thread.owner];
}

void ImportBuilder::add_sample(model::Sample sample) {
    process_of(sample.key);
    // A sum that is too large stays so, for the validation to find.
    Nanoseconds& elapsed = elapsed_[sample.key];
    elapsed = std::min(elapsed + sample.exclusive, kLargestFigure + 1);
    snapshot_.samples.push_back(std::move(sample));
}

void ImportBuilder::add_callees(model::Sample sample) {
    process_of(sample.key);
    snapshot_.callees.push_back(std::move(sample));
}

void ImportBuilder::add_value(model::Value value) {
    process_of(value.key);
    snapshot_.values.push_back(std::move(value));
}

void ImportBuilder::add_metadata(const model::ProcessKey& owner, std::string key,
                                 std::string value) {
    snapshot_.notes.push_back({owner, model::NoteKind::Metadata, std::move(key), std::move(value)});
}

void ImportBuilder::warn(std::string warning) {
    if (std::find(warnings_.begin(), warnings_.end(), warning) == warnings_.end()) {
        warnings_.push_back(std::move(warning));
    }
}

model::Snapshot ImportBuilder::finish() && {
    constexpr double most_that_adds_up = 4e18; // Twice, for the callees.
    if (snapshot_.samples.empty()) {
        throw Error{"it holds no measurements"};
    }
    std::map<model::ProcessKey, std::int32_t> threads;
    for (const auto& [key, elapsed] : elapsed_) {
        snapshot_.threads.push_back({key, elapsed, elapsed, model::kEmptyPath, 0});
        model::Process& process = processes_.at(key.owner);
        process.end = std::max(process.end, elapsed);
        process.workers = ++threads[key.owner];
    }
    for (auto& [key, process] : processes_) {
        process.key = key;
        process.ending = model::Ending::Exit;
        snapshot_.header.ranks = key.rank + 1;
        snapshot_.processes.push_back(std::move(process));
        for (const std::string& warning : warnings_) {
            snapshot_.notes.push_back({key, model::NoteKind::Warning, "", warning});
        }
    }
    snapshot_.paths = paths_.all();
    model::validate(snapshot_);
    if (model::largest_sum(snapshot_) > most_that_adds_up) {
        throw Error{"its figures are too large to add up"};
    }
    return std::move(snapshot_);
}

std::int64_t to_figure(long double number) {
    if (std::isnan(number) || std::abs(number) > kLargestFigure) {
        throw Error{"a count or a time is impossibly large"};
    }
    return std::llround(number);
}

std::int32_t to_number(std::int64_t number, std::string_view what) {
    if (number < 0 || number >= kMaxRanks) {
        throw Error{fmt::format("there can be no {} {}", what, number)};
    }
    return static_cast<std::int32_t>(number);
}

} // namespace stepprof::foreign
