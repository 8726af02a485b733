#pragma once

#include "libprof/core/names.hpp"
#include "libprof/core/recorder.hpp"
#include "utils/base/delay.hpp"

#include <array>
#include <atomic>

namespace stepprof::runtime {

/// The delays of --delay that are for this rank. Thread-safe, and after its construction it takes
/// no lock and no memory.
class Delays {
public:
    Delays(const std::vector<Delay>& all, Rank rank, Names& names);

    [[nodiscard]] const std::vector<Delay>& wanted() const noexcept { return wanted_; }

    /// Notes that `region` is one that wanted()[position] names.
    void bind(std::size_t position, NameId region) noexcept;
    [[nodiscard]] bool is_bound(std::size_t position) const noexcept;

    /// For just before a call of `region` ends. Passes its delay, and records how long that took.
    void serve(NameId region, Recorder& recorder) const noexcept;

private:
    /// A name may stand for several functions, such as overloads.
    static constexpr std::size_t kRegionsPerDelay = 8;

    struct Binding {
        NameId value = NameId::None;
        std::array<std::atomic<NameId>, kRegionsPerDelay> regions{};
    };

    std::vector<Delay> wanted_;
    std::vector<Binding> bindings_; ///< One for each.
};

} // namespace stepprof::runtime
