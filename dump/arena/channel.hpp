#pragma once

// The socket between a collector and its clients. A process uses it to hand over its arena and
// then only to wake the collector; `stepprof run` uses it to keep the collector alive and to wait
// for it. The socket is in the abstract namespace, so it needs no file and is never left behind.

#include "dump/arena/identity.hpp"
#include "dump/arena/kept_descriptor.hpp"
#include "dump/arena/spawn.hpp"
#include "utils/base/file.hpp"
#include "utils/base/run_directory.hpp"
#include "utils/base/time.hpp"

#include <array>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <span>
#include <string>

namespace stepprof::arena {

inline constexpr std::string_view kCollectorProgram = "stepprof-collector";

enum class Request : std::uint32_t {
    Attach, ///< From a process: its Identity, its arena and, if the kernel has them, its pidfd.
    Wake,   ///< From a process: there is something new in the arena.
    Warn,   ///< From a rank, with its standard error: print its new warnings, once for the node.
    Hold,   ///< From a launcher: stay, even while there is no process.
    Finish, ///< From a launcher: publish the processes that have ended, answer and hang up.
};

/// A collector's last word to a client is one of these, or the text of a failure. One that hangs up
/// without a word has died.
inline constexpr std::string_view kAllPublished = "+";
inline constexpr std::string_view kNothingRecorded = "0";

/// What a collector is started with.
struct CollectorSettings {
    RunDirectory run;
    Nanoseconds every = 0;
    std::string node;
    Nanoseconds poll = 0; ///< How often it looks for requests, or 0 for never.
};

/// A client's end of the socket. Thread-safe.
class Channel {
public:
    enum class State {
        Open,
        Mislaid, ///< The application has closed our descriptor, or one that was to be sent.
        HungUp,
    };

    /// Connects to the collector of this run on this node, and starts `program` if there is none.
    /// Throws an Error if that fails.
    Channel(const CollectorSettings& settings, const std::filesystem::path& program,
            Adoption adoption = Adoption::ByOthers);

    /// The same again, after a hang-up. It allocates only to throw, and is for one thread at a
    /// time.
    void reconnect();

    /// Never blocks.
    [[nodiscard]] State send(Request request, std::span<const int> descriptors = {},
                             const Identity& identity = {}) const noexcept;

    /// Sleeps for `duration`, or until the collector hangs up or a signal arrives.
    [[nodiscard]] State wait(Nanoseconds duration) const noexcept;

    /// What the collector said before it hung up.
    [[nodiscard]] std::optional<std::string> answer() const;

    void close() noexcept { socket_.close(); }

private:
    std::uint64_t name_;
    Spawner spawner_;
    KeptDescriptor socket_;
};

struct Received {
    Request request;
    Identity identity;
    std::array<Descriptor, 2> descriptors;
};

/// For the collector: the next request on a socket, without blocking. Sets `hung_up` when there
/// will be no more. Throws an Error for anything that is not a request of this version.
std::optional<Received> receive_request(int socket, bool& hung_up);

/// Whether no other live process of this user on this machine has claimed `token`. The claim takes
/// a descriptor for as long as the process lives.
bool is_first_to_claim(const std::string& token);

/// Whether the other end of a socket belongs to the same user as this process.
bool peer_is_same_user(int socket) noexcept;

} // namespace stepprof::arena
