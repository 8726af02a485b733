#include "dump/collector/perf_rings.hpp"

#include <algorithm>
#include <cstring>
#include <system_error>

#include <linux/perf_event.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace stepprof::collector {
namespace {

constexpr std::size_t kRingBytes = std::size_t{64} << 10U;

// The records, as the attributes below shape them.

struct RawSample {
    std::uint64_t event;
    std::uint64_t address;
    std::int32_t pid, thread;
    std::int64_t time;
};

/// The name of the file follows, and then a RawTrailer.
struct RawMapping {
    std::int32_t pid, thread;
    std::uint64_t address, size, position;
};

struct RawTrailer {
    std::int32_t pid, thread;
    std::int64_t time;
    std::uint64_t event;
};

struct RawLoss {
    std::uint64_t event, records;
};

/// What a short text lacks is 0.
template <class Raw>
Raw read_raw(std::string_view bytes) {
    Raw raw{};
    bytes.copy(reinterpret_cast<char*>(&raw), sizeof raw);
    return raw;
}

/// Leaving the kernel out is what lets any user do this.
perf_event_attr software_event(perf_sw_ids kind) {
    perf_event_attr attributes{};
    attributes.size = sizeof attributes;
    attributes.type = PERF_TYPE_SOFTWARE;
    attributes.config = kind;
    attributes.sample_type =
        PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME;
    attributes.sample_id_all = 1;
    attributes.exclude_kernel = 1;
    attributes.exclude_hv = 1;
    attributes.use_clockid = 1;
    attributes.clockid = CLOCK_MONOTONIC;
    return attributes;
}

Descriptor open_event(const perf_event_attr& attributes, std::int32_t thread, int processor) {
    return Descriptor{static_cast<int>(
        syscall(SYS_perf_event_open, &attributes, thread, processor, -1, PERF_FLAG_FD_CLOEXEC))};
}

[[noreturn]] void throw_refusal() {
    throw std::system_error{errno, std::generic_category()};
}

} // namespace

PerfRings::PerfRings() {
    const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    for (int processor = 0; processor < sysconf(_SC_NPROCESSORS_CONF); ++processor) {
        Descriptor owner = open_event(software_event(PERF_COUNT_SW_DUMMY), 0, processor);
        if (!owner && errno == ENODEV) {
            continue; // It is offline.
        }
        arena::Mapping memory = owner ? arena::Mapping{page + std::max(page, kRingBytes),
                                                       PROT_READ | PROT_WRITE, owner.get()}
                                      : arena::Mapping{};
        if (!memory) {
            throw_refusal();
        }
        rings_.push_back({processor, std::move(owner), std::move(memory)});
    }
}

std::vector<PerfRings::Event> PerfRings::watch(std::int32_t thread, Nanoseconds period) const {
    perf_event_attr attributes = software_event(PERF_COUNT_SW_TASK_CLOCK);
    attributes.sample_period = static_cast<std::uint64_t>(period); // NOLINT(*-union-access)
    attributes.inherit = 1;
    attributes.mmap = 1;
    std::vector<Event> events;
    for (const Ring& ring : rings_) {
        Event event{open_event(attributes, thread, ring.processor), 0};
        if (!event.descriptor && errno == ESRCH) {
            break;
        }
        if (!event.descriptor ||
            ioctl(event.descriptor.get(), PERF_EVENT_IOC_SET_OUTPUT, ring.owner.get()) != 0 ||
            ioctl(event.descriptor.get(), PERF_EVENT_IOC_ID, &event.id) != 0) {
            throw_refusal();
        }
        events.push_back(std::move(event));
    }
    return events;
}

std::vector<PerfRecord> PerfRings::drain() {
    std::vector<PerfRecord> records;
    for (const Ring& ring : rings_) {
        drain(ring, records);
    }
    std::stable_sort(
        records.begin(), records.end(),
        [](const PerfRecord& left, const PerfRecord& right) { return left.time < right.time; });
    return records;
}

void PerfRings::drain(const Ring& ring, std::vector<PerfRecord>& records) {
    auto& control = *ring.memory.as<perf_event_mmap_page>();
    const std::string_view data{ring.memory.as<char>() + control.data_offset, control.data_size};
    const std::uint64_t head = std::atomic_ref{control.data_head}.load(std::memory_order_acquire);
    const std::size_t size = head - control.data_tail;
    std::string copy{data.substr(control.data_tail % data.size(), size)};
    copy.append(data.substr(0, size - copy.size()));
    std::atomic_ref{control.data_tail}.store(head, std::memory_order_release);

    for (std::string_view rest = copy; !rest.empty();) {
        const auto header = read_raw<perf_event_header>(rest);
        if (header.size < sizeof header || header.size > rest.size()) {
            break;
        }
        const std::string_view body = rest.substr(sizeof header, header.size - sizeof header);
        rest.remove_prefix(header.size);
        if (header.type == PERF_RECORD_SAMPLE) {
            const auto raw = read_raw<RawSample>(body);
            records.push_back(
                {PerfRecord::Kind::Sample, raw.event, raw.pid, raw.time, raw.address, 0, 0, ""});
        } else if (header.type == PERF_RECORD_MMAP &&
                   body.size() > sizeof(RawMapping) + sizeof(RawTrailer)) {
            const auto raw = read_raw<RawMapping>(body);
            const auto trailer =
                read_raw<RawTrailer>(body.substr(body.size() - sizeof(RawTrailer)));
            const std::string_view file = body.substr(sizeof raw);
            records.push_back({PerfRecord::Kind::Mapping, trailer.event, raw.pid, trailer.time,
                               raw.address, raw.size, raw.position,
                               std::string{file.substr(0, file.find('\0'))}});
        } else if (header.type == PERF_RECORD_LOST) {
            lost_ += read_raw<RawLoss>(body).records;
        }
    }
}

} // namespace stepprof::collector
