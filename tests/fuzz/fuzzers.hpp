#pragma once

// Each fuzzer starts from something valid and takes its input as a list of things to do to that, so
// none needs a corpus. One fails by crashing, or by throwing where a promise is broken.

#include <cstdint>
#include <span>
#include <stdexcept>
#include <string>

namespace stepprof::fuzz {

/// Gives zeros once it has run out.
class Input {
public:
    explicit Input(std::span<const std::uint8_t> bytes) : rest_{bytes} {}

    [[nodiscard]] bool empty() const { return rest_.empty(); }

    std::uint8_t byte() {
        const std::uint8_t first = rest_.empty() ? 0 : rest_.front();
        rest_ = rest_.subspan(rest_.empty() ? 0 : 1);
        return first;
    }

    /// `limit` is at most 65,536.
    std::size_t below(std::size_t limit) {
        const std::size_t high = limit > 256 ? byte() : 0;
        return (high << 8U | byte()) % limit;
    }

    /// Often small, or next to a power of two.
    std::int64_t number() {
        const unsigned shape = byte();
        std::uint64_t bits = byte();
        if (shape >= 192) {
            for (int i = 1; i < 8; ++i) {
                bits = bits << 8U | byte();
            }
        } else if (shape >= 128) {
            bits = (std::uint64_t{1} << (shape % 64)) + bits % 3 - 1;
        }
        return static_cast<std::int64_t>(shape / 32 == 3 ? ~bits : bits);
    }

private:
    std::span<const std::uint8_t> rest_;
};

inline void require(bool promise, const std::string& what) {
    if (!promise) {
        throw std::logic_error{what};
    }
}

// Each returns whether the damage was noticed.

/// A process records and dumps while its arena is scribbled on and its collectors die.
bool fuzz_arena(Input input);

/// A process's first message is changed on its way to the collector.
bool fuzz_message(Input input);

/// A snapshot is changed, and analysed in every way if it still passes for valid.
bool fuzz_snapshot(Input input);

/// The same for the files of a trace.
bool fuzz_trace(Input input);

// A file of another tool is edited, and analysed in every way if it can still be read.

bool fuzz_tau(Input input);
bool fuzz_ppk(Input input);
bool fuzz_caliper(Input input);

/// A rule base is edited, and evaluated in every way if it can still be read.
bool fuzz_rules(Input input);

} // namespace stepprof::fuzz
