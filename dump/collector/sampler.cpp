#include "dump/collector/sampler.hpp"

#include "utils/base/parse.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace stepprof::collector {
namespace {

/// The kernel reports only the mappings that are made after sampling has begun.
std::vector<PerfRecord> present_mappings(std::int32_t pid) {
    std::vector<PerfRecord> mappings;
    for (const std::string& line :
         split(read_file(fmt::format("/proc/{}/maps", pid)).value_or(""), '\n')) {
        PerfRecord mapping{.kind = PerfRecord::Kind::Mapping, .pid = pid, .file = ""};
        std::istringstream fields{line};
        std::uint64_t end = 0;
        char dash = 0;
        std::string access;
        std::string ignored;
        fields >> std::hex >> mapping.address >> dash >> end >> access >> mapping.position >>
            ignored >> ignored;
        if (fields && access.find('x') != std::string::npos) {
            std::getline(fields >> std::ws, mapping.file);
            mapping.size = end - mapping.address;
            mappings.push_back(std::move(mapping));
        }
    }
    return mappings;
}

} // namespace

SampledProcess::SampledProcess(std::int32_t pid, Nanoseconds period, Dictionary& dictionary)
    : pid_{pid}, period_{period}, dictionary_{dictionary} {}

void SampledProcess::add(const PerfRecord& record) {
    if (record.pid != pid_) {
        return; // A child inherits the events, but is a process of its own.
    }
    if (record.kind == PerfRecord::Kind::Mapping) {
        return map(record.address, {record.size, record.position, record.file});
    }
    const auto [known, added] = functions_.try_emplace(record.address);
    if (added) {
        known->second = function_at(record.address);
    }
    hits_.push_back({record.time, known->second});
}

void SampledProcess::map(std::uint64_t address, Stretch stretch) {
    code_.erase(code_.lower_bound(address), code_.lower_bound(address + stretch.size));
    std::error_code ignored;
    stretch.written = std::filesystem::last_write_time(stretch.file, ignored);
    code_[address] = std::move(stretch);
    functions_.clear();
}

model::PathId SampledProcess::function_at(std::uint64_t address) {
    std::optional<model::Path> function;
    std::string where = "generated code";
    if (auto next = code_.upper_bound(address); next != code_.begin()) {
        const auto& [start, stretch] = *--next;
        if (address - start < stretch.size && !stretch.file.empty() &&
            !stretch.file.starts_with("//")) {
            Module& module = dictionary_.symbols.module_as_of(stretch.file, stretch.written);
            function = module.function_round(
                static_cast<std::int64_t>(address - start + stretch.position));
            where = module.name();
        }
    }
    model::Path path =
        function.value_or(model::Path{.name = "(unnamed in " + where + ")", .file = ""});
    path.parent = model::kEmptyPath;
    return dictionary_.paths.intern(path);
}

std::vector<model::Hits> SampledProcess::take(Nanoseconds until, const Filter& filter) {
    std::map<model::PathId, std::int64_t> counts;
    for (; !hits_.empty() && hits_.front().time <= until; hits_.pop_front()) {
        ++counts[hits_.front().function];
    }
    std::vector<model::Hits> rows;
    for (const auto& [path, count] : counts) {
        if (const model::Path& function = dictionary_.paths[path];
            filter.keeps(function.name, function.file)) {
            rows.push_back({{}, path, count, count * period_});
        }
    }
    return rows;
}

std::shared_ptr<SampledProcess> Sampler::start(std::int32_t pid, std::int64_t rate) {
    const Nanoseconds period = kSecond / rate;
    const PerfRings& rings = rings_ ? *rings_ : rings_.emplace();
    auto process = std::make_shared<SampledProcess>(pid, period, dictionary_);
    // The list is made first, since a thread that starts meanwhile may inherit its events.
    std::vector<std::int32_t> threads;
    std::error_code gone;
    for (const auto& entry :
         std::filesystem::directory_iterator{fmt::format("/proc/{}/task", pid), gone}) {
        threads.push_back(
            static_cast<std::int32_t>(to_integer(entry.path().filename().string()).value_or(pid)));
    }
    std::erase_if(by_event_, [](const auto& entry) { return entry.second.expired(); });
    for (const std::int32_t thread : threads) {
        for (PerfRings::Event& event : rings.watch(thread, period)) {
            by_event_[event.id] = process;
            process->events.push_back(std::move(event));
        }
    }
    for (const PerfRecord& mapping : present_mappings(pid)) {
        process->add(mapping);
    }
    pause_ = std::min(pause_, period * PerfRings::kSamplesPerRing / 2);
    return process;
}

void Sampler::drain() {
    drained_at_ = monotonic_now();
    for (const PerfRecord& record : rings_ ? rings_->drain() : std::vector<PerfRecord>{}) {
        const auto owner = by_event_.find(record.event);
        if (const auto process = owner != by_event_.end() ? owner->second.lock() : nullptr) {
            process->add(record);
        }
    }
}

Nanoseconds Sampler::keep_up(Nanoseconds longest) {
    if (!rings_) {
        return longest;
    }
    if (monotonic_now() >= drained_at_ + pause_) {
        drain();
    }
    return std::min(longest, drained_at_ + pause_ - monotonic_now());
}

} // namespace stepprof::collector
