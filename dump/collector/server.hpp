#pragma once

#include "dump/collector/node.hpp"

#include <list>

namespace stepprof::collector {

/// The collector's event loop: it accepts clients, notices when they die, and ends with the last.
class Server {
public:
    Server(Descriptor listener, const arena::CollectorSettings& settings);

    /// Returns when the run is over on this node. The last clients are still connected then, so
    /// that they see the collector hang up only when it has exited.
    void run();

private:
    struct Client {
        enum class Role { Unknown, Process, Launcher, FinishingLauncher };

        Descriptor socket; ///< None after a hang-up.
        Role role = Role::Unknown;
        // For a process:
        model::ProcessKey key;
        std::int32_t pid = 0;
        Descriptor pidfd;
        std::optional<std::int64_t> start; ///< Tells that it has died where there is no pidfd.
    };

    /// Returns how long it has waited.
    [[nodiscard]] Nanoseconds let_requests_gather(Nanoseconds longest) const;
    void wait_and_serve(Nanoseconds timeout);
    void accept_clients();
    void read_requests(Client& client);
    void attach(Client& client, arena::Received& request);
    void check_on(Client& client);

    [[nodiscard]] bool is_live_process(const Client& client);
    [[nodiscard]] bool is_needed();
    [[nodiscard]] bool has_unpublished_endings();
    void dismiss_satisfied_clients();
    void answer(const Client& client);
    bool has_given_up();
    bool try_to_end();

    Descriptor listener_;
    Node node_;
    std::list<Client> clients_;
    Nanoseconds latest_round_ = 0;
    bool recorded_ = false;
    std::optional<std::string> refusal_;
    std::optional<Nanoseconds> failing_since_; ///< With nobody left to record.
};

} // namespace stepprof::collector
