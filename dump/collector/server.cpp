#include "dump/collector/server.hpp"

#include "utils/base/host.hpp"

#include <algorithm>

#include <poll.h>
#include <sys/socket.h>

namespace stepprof::collector {
namespace {

/// How often we look at a process that has closed its socket but lives on.
constexpr Nanoseconds kPollPeriod = 20 * kMillisecond;

/// Once nobody is left to record: how long a launcher is kept waiting for a failing disk, and how
/// long we go on trying by ourselves.
constexpr Nanoseconds kLauncherWaits = kSecond;
constexpr Nanoseconds kLastTries = 10 * kSecond;

/// Of one socket in one round, so that nobody can keep us from the others.
constexpr int kMostAtOnce = 1024;

/// A round looks at every client, so a round for each dump would take quadratic time on a large
/// node. There, rounds begin at least this far apart for each client, and one serves many dumps.
constexpr Nanoseconds kRoundPerClient = 4 * kMicrosecond;
constexpr std::ptrdiff_t kManyClients = 32;

void tell(const Descriptor& socket, std::string_view text) {
    send(socket.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

pollfd watching(const Descriptor& descriptor) {
    return {.fd = descriptor.get(), .events = POLLIN, .revents = 0};
}

} // namespace

Server::Server(Descriptor listener, const arena::CollectorSettings& settings)
    : listener_{std::move(listener)}, node_{settings} {}

void Server::run() {
    for (Nanoseconds idle = 0;;) {
        wait_and_serve(idle - let_requests_gather(idle));
        idle = node_.advance();
        if (is_needed()) {
            failing_since_.reset();
            dismiss_satisfied_clients();
        } else if (try_to_end()) {
            return;
        } else {
            idle = std::min(idle, kPollPeriod);
        }
    }
}

Nanoseconds Server::let_requests_gather(Nanoseconds longest) const {
    const std::ptrdiff_t clients = std::ssize(clients_);
    const Nanoseconds pause =
        std::min(longest, latest_round_ + clients * kRoundPerClient - monotonic_now());
    if (clients < kManyClients || pause <= 0) {
        return 0;
    }
    nap(pause);
    return pause;
}

void Server::wait_and_serve(Nanoseconds timeout) {
    std::vector<pollfd> watched{watching(listener_), watching(node_.signal())};
    for (const Client& client : clients_) {
        watched.push_back(watching(client.socket));
        watched.push_back(watching(client.pidfd));
        if (!client.socket && is_live_process(client)) {
            timeout = std::min(timeout, kPollPeriod);
        }
    }
    const timespec limit = to_timespec(timeout);
    ppoll(watched.data(), watched.size(), &limit, nullptr);
    latest_round_ = monotonic_now();

    const pollfd* events = watched.data() + 2;
    for (Client& client : clients_) {
        if (events[0].revents != 0) {
            read_requests(client);
        }
        if (events[0].revents != 0 || events[1].revents != 0 || !client.socket) {
            check_on(client);
        }
        events += 2;
    }
    // A launcher asks to finish once its command has died, which may be since the poll.
    const bool finishing = std::any_of(clients_.begin(), clients_.end(), [](const Client& client) {
        return client.role == Client::Role::FinishingLauncher;
    });
    if (watched[0].revents != 0 || finishing) {
        accept_clients();
    }
    if (finishing) {
        std::for_each(clients_.begin(), clients_.end(),
                      [this](Client& client) { check_on(client); });
    }
}

void Server::accept_clients() {
    for (int i = 0; i < kMostAtOnce; ++i) {
        Descriptor socket{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
        if (!socket) {
            if (errno == EMFILE) {
                nap(kPollPeriod); // The listener stays readable, so we would spin.
            }
            return;
        }
        if (arena::peer_is_same_user(socket.get())) {
            Client& client = clients_.emplace_back();
            client.socket = std::move(socket);
            read_requests(client);
            check_on(client);
        }
    }
}

void Server::read_requests(Client& client) {
    bool hung_up = false;
    try {
        for (int i = 0; i < kMostAtOnce; ++i) {
            auto received = arena::receive_request(client.socket.get(), hung_up);
            if (!received) {
                break;
            }
            if (client.role == Client::Role::Process) {
                if (received->request == arena::Request::Warn) {
                    node_.relay_warnings(client.key, received->descriptors[0]);
                }
                continue;
            }
            if (received->request == arena::Request::Attach) {
                attach(client, *received);
            } else if (received->request == arena::Request::Hold) {
                client.role = Client::Role::Launcher;
            } else if (received->request == arena::Request::Finish) {
                client.role = Client::Role::FinishingLauncher;
            }
        }
    } catch (const Error& error) {
        // A process that has attached may write to our socket by mistake, which does no harm.
        if (client.role != Client::Role::Process) {
            refusal_ = std::string{"a process was not recorded: "} + error.what();
            tell(client.socket, *refusal_);
            hung_up = true;
        }
    }
    if (hung_up) {
        client.socket = {};
    }
}

void Server::attach(Client& client, arena::Received& request) {
    client.key = node_.attach(request.identity, request.descriptors[0]);
    client.pid = request.identity.pid;
    for (Client& other : clients_) {
        if (is_live_process(other) && other.pid == client.pid) {
            read_requests(other); // Its hang-up may have come since the poll.
            if (!other.socket) {
                node_.source(other.key).close(model::Ending::Exit); // It has called exec().
            }
        }
    }
    client.role = Client::Role::Process;
    client.pidfd = std::move(request.descriptors[1]);
    client.start = process_start(client.pid);
    recorded_ = true;
}

/// A closed socket does not prove a death, since applications close what is not theirs.
void Server::check_on(Client& client) {
    if (is_live_process(client)) {
        pollfd death = watching(client.pidfd);
        const bool died =
            client.pidfd
                ? poll(&death, 1, 0) > 0
                : !client.socket && (!client.start || process_start(client.pid) != client.start);
        if (died) {
            node_.source(client.key).close(model::Ending::Death);
        } else {
            node_.source(client.key).catch_up();
        }
    }
    if (!is_live_process(client)) {
        client.pidfd = {};
    }
}

bool Server::is_live_process(const Client& client) {
    return client.role == Client::Role::Process && !node_.source(client.key).has_ended();
}

bool Server::is_needed() {
    return std::any_of(clients_.begin(), clients_.end(), [this](const Client& client) {
        const bool holding =
            client.role == Client::Role::Unknown || client.role == Client::Role::Launcher;
        return (holding && client.socket) || is_live_process(client);
    });
}

bool Server::has_unpublished_endings() {
    return std::any_of(clients_.begin(), clients_.end(), [this](const Client& client) {
        return client.role == Client::Role::Process && !is_live_process(client) &&
               !node_.is_published(client.key);
    });
}

void Server::dismiss_satisfied_clients() {
    const bool can_answer = !has_unpublished_endings() || node_.failure();
    clients_.remove_if([&](const Client& client) {
        if (client.role == Client::Role::Process) {
            const bool published = node_.is_published(client.key);
            if (published) {
                answer(client);
                node_.forget(client.key);
            }
            return published;
        }
        if (client.role == Client::Role::FinishingLauncher && can_answer) {
            answer(client);
            return true;
        }
        return !client.socket;
    });
}

void Server::answer(const Client& client) {
    if (client.role == Client::Role::Process) {
        const auto& problem =
            node_.is_published(client.key) ? node_.source(client.key).last_word() : node_.failure();
        return tell(client.socket, problem.value_or(std::string{arena::kAllPublished}));
    }
    std::string text{recorded_ ? arena::kAllPublished : arena::kNothingRecorded};
    if (has_unpublished_endings()) {
        text = node_.failure().value_or(text);
    }
    tell(client.socket, refusal_.value_or(text));
}

bool Server::has_given_up() {
    if (!node_.failure()) {
        return false;
    }
    failing_since_ = failing_since_.value_or(monotonic_now());
    const Nanoseconds failing_for = monotonic_now() - *failing_since_;
    if (failing_for >= kLauncherWaits) {
        dismiss_satisfied_clients();
        node_.wind_down();
    }
    return failing_for >= kLastTries;
}

bool Server::try_to_end() {
    const bool all_published = !has_unpublished_endings();
    if (!all_published && !has_given_up()) {
        return false;
    }
    if (listener_) {
        // From here on a newcomer is refused and starts a collector of its own. Any that got in
        // before are still ours to serve.
        shutdown(listener_.get(), SHUT_RDWR);
        const std::size_t before = clients_.size();
        accept_clients();
        listener_ = {};
        if (clients_.size() > before) {
            return false;
        }
    }
    node_.close(all_published);
    for (const Client& client : clients_) {
        answer(client);
    }
    return true;
}

} // namespace stepprof::collector
