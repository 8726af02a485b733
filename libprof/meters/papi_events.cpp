#include "libprof/meters/papi_events.hpp"

#include "utils/base/file.hpp"
#include "utils/base/parse.hpp"

#include <mutex>

#include <fcntl.h>
#include <papi.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <unistd.h>

namespace stepprof::runtime {
namespace {

std::string describe(int code) {
    const char* text = PAPI_strerror(code);
    return text != nullptr ? text : "PAPI error " + std::to_string(code);
}

/// Takes the free descriptors with low numbers, so that PAPI opens its own above them. A program
/// that closes every descriptor and opens files then gets other numbers, and PAPI_read() fails
/// rather than consuming those files.
std::vector<Descriptor> hold_low_descriptors() {
    constexpr rlim_t first_of_papi = 512;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const auto end = static_cast<int>(std::min(first_of_papi, limit.rlim_cur / 2));
    std::vector<Descriptor> held;
    held.push_back(clear_of_standard_streams(Descriptor{eventfd(0, EFD_CLOEXEC)}));
    while (held.back() && held.back().get() < end) {
        held.emplace_back(fcntl(held.front().get(), F_DUPFD_CLOEXEC, held.back().get()));
    }
    return held;
}

/// An application that shuts PAPI down and starts it again gets the low handles anew. With a high
/// one, our calls then fail rather than act on one of its sets.
int create_high_set(int& handle) {
    constexpr int first_of_ours = 200;
    std::vector<int> low;
    int status = PAPI_create_eventset(&handle);
    while (status == PAPI_OK && handle < first_of_ours) {
        low.push_back(std::exchange(handle, PAPI_NULL));
        status = PAPI_create_eventset(&handle);
    }
    for (int& set : low) {
        PAPI_destroy_eventset(&set);
    }
    return status;
}

class EventSet final : public CounterSet {
public:
    EventSet() : status_{create_high_set(handle_)} {}

    ~EventSet() override {
        if (status_ != PAPI_OK || PAPI_is_initialized() == PAPI_NOT_INITED) {
            return;
        }
        PAPI_stop(handle_, nullptr);
        PAPI_cleanup_eventset(handle_);
        PAPI_destroy_eventset(&handle_);
    }

    /// Returns PAPI's verdict on running the event along with those added before.
    int add(const std::string& name, std::size_t position) {
        int status = status_ == PAPI_OK ? PAPI_add_named_event(handle_, name.c_str()) : status_;
        if (status != PAPI_OK) {
            return status;
        }
        status = PAPI_start(handle_);
        if (status != PAPI_OK) {
            PAPI_remove_named_event(handle_, name.c_str());
            return status;
        }
        PAPI_stop(handle_, nullptr);
        added_ |= 1U << position;
        return PAPI_OK;
    }

    [[nodiscard]] bool empty() const { return added_ == 0; }
    [[nodiscard]] bool start() const { return PAPI_start(handle_) == PAPI_OK; }

    [[nodiscard]] CounterReader reader() const noexcept override {
        static_assert(PAPI_NOT_INITED == 0);
        return {PAPI_read, handle_, added_, PAPI_is_initialized};
    }

private:
    int handle_ = PAPI_NULL;
    int status_;
    std::uint32_t added_ = 0; ///< A bit for each event, by its position among the names.
};

std::string explain(int status, const std::string& name, bool has_company) {
    if (auto reason = why_no_cpu_events(); reason && name.find(":::") == std::string::npos) {
        return *reason;
    }
    if (has_company && EventSet{}.add(name, 0) == PAPI_OK) {
        return "it cannot be counted together with the events before it";
    }
    return "PAPI says: " + describe(status);
}

} // namespace

const std::optional<std::string>& start_papi() {
    static const std::optional<std::string> failure = []() -> std::optional<std::string> {
        if (PAPI_is_initialized() == PAPI_NOT_INITED) {
            if (const int version = PAPI_library_init(PAPI_VER_CURRENT); version < 0) {
                return "PAPI does not start: " + describe(version);
            }
        }
        if (const int status = PAPI_thread_init(pthread_self); status != PAPI_OK) {
            return "PAPI does not support threads: " + describe(status);
        }
        return std::nullopt;
    }();
    return failure;
}

std::optional<std::string> why_no_cpu_events() {
    constexpr int highest_workable_paranoia = 2;
    const auto paranoia =
        to_integer(read_file("/proc/sys/kernel/perf_event_paranoid").value_or("")).value_or(0);
    if (paranoia > highest_workable_paranoia && geteuid() != 0) {
        return "the kernel forbids counters (kernel.perf_event_paranoid is " +
               std::to_string(paranoia) + ", and 2 would allow them)";
    }
    const PAPI_component_info_t* cpu = PAPI_get_component_info(0);
    if (cpu == nullptr || cpu->disabled == 0) {
        return std::nullopt;
    }
    std::string reason =
        std::string{"PAPI's "} + cpu->name + " component is off (" + cpu->disabled_reason + ")";
    if (reason.find("libpfm4") != std::string::npos) {
        reason += "; this processor probably needs a newer PAPI";
    }
    return reason;
}

OpenedCounters open_papi_events(const std::vector<std::string>& names) {
    if (const auto& failure = start_papi()) {
        return {nullptr, std::vector(names.size(), *failure)};
    }
    if (PAPI_is_initialized() == PAPI_NOT_INITED) {
        return {nullptr, std::vector<std::string>(names.size(), "the program has shut PAPI down")};
    }
    // PAPI fills its table of event names as they are first used, and not under a lock throughout.
    static std::mutex mutex;
    const std::scoped_lock lock{mutex};

    const std::vector<Descriptor> held = hold_low_descriptors();
    OpenedCounters result{nullptr, std::vector<std::string>(names.size())};
    auto events = std::make_unique<EventSet>();
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (const int status = events->add(names[i], i); status != PAPI_OK) {
            result.problems[i] = explain(status, names[i], !events->empty());
        }
    }
    if (!events->empty() && events->start()) {
        result.set = std::move(events);
    }
    return result;
}

} // namespace stepprof::runtime
