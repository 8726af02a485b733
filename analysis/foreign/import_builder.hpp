#pragma once

// What the importers share. Another tool's profile becomes a run with a single interval.

#include "dump/model/path_table.hpp"

#include <map>
#include <string_view>

namespace stepprof::foreign {

class ImportBuilder {
public:
    ImportBuilder(std::vector<std::string> counters, model::Measured measured);

    /// An MPI routine gets the category that the wrappers give it.
    model::PathId intern(model::Path path);

    /// Each of these makes the thread and its process known.
    void add_sample(model::Sample sample);
    void add_callees(model::Sample sample);
    void add_value(model::Value value);
    model::Process& process_of(const model::ThreadKey& thread);

    void add_metadata(const model::ProcessKey& owner, std::string key, std::string value);
    void warn(std::string warning);

    /// Throws an Error unless the snapshot is safe to analyse.
    [[nodiscard]] model::Snapshot finish() &&;

private:
    model::Snapshot snapshot_;
    model::PathTable paths_;
    std::map<std::string, model::Category, std::less<>> categories_;
    std::map<model::ProcessKey, model::Process> processes_;
    std::map<model::ThreadKey, Nanoseconds> elapsed_;
    std::vector<std::string> warnings_;
};

/// The nearest whole number. Throws an Error unless that can be a count or a time, or the negative
/// of one.
std::int64_t to_figure(long double number);

/// A rank, process or thread. Throws an Error if it cannot be one.
std::int32_t to_number(std::int64_t number, std::string_view what);

} // namespace stepprof::foreign
