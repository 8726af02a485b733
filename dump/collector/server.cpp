#include "dump/collector/server.hpp"

#include "utils/base/host.hpp"

#include <algorithm>

#include <poll.h>
#include <sys/socket.h>

namespace stepprof::collector {
namespace {

/// How often we look at a process that has closed its socket but lives on.
constexpr Nanoseconds kPollPeriod = 20 * kMillisecond;

/// How long we keep trying a failing disk once nobody is left to record.
constexpr Nanoseconds kLastTries = kSecond;

pollfd watching(const Descriptor& descriptor) {
    return {.fd = descriptor.get(), .events = POLLIN, .revents = 0};
}

} // namespace

Server::Server(Descriptor listener, const arena::CollectorSettings& settings)
    : listener_{std::move(listener)}, node_{settings} {}

void Server::run() {
    for (Nanoseconds idle = 0;;) {
        wait_and_serve(idle);
        idle = node_.advance();
        if (is_needed()) {
            give_up_at_.reset();
            dismiss_satisfied_clients();
        } else if (try_to_end()) {
            return;
        } else {
            idle = std::min(idle, kPollPeriod);
        }
    }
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
    for (;;) {
        Descriptor socket{accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK)};
        if (!socket) {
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
        while (auto received = arena::receive_request(client.socket.get(), hung_up)) {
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
        refusal_ = std::string{"a process was not recorded: "} + error.what();
        hung_up = true;
    }
    if (hung_up) {
        client.socket = {};
    }
}

void Server::attach(Client& client, arena::Received& request) {
    client.key = node_.attach(request.descriptors[0]);
    const std::int32_t pid = node_.pid(client.key);
    for (const Client& other : clients_) {
        if (!other.socket && is_live_process(other) && node_.pid(other.key) == pid) {
            node_.source(other.key).close(model::Ending::Exit); // It has called exec().
        }
    }
    client.role = Client::Role::Process;
    client.pidfd = std::move(request.descriptors[1]);
    client.start = process_start(pid);
    recorded_ = true;
}

/// A closed socket does not prove a death, since applications close what is not theirs.
void Server::check_on(Client& client) {
    if (is_live_process(client)) {
        pollfd death = watching(client.pidfd);
        const bool died =
            client.pidfd ? poll(&death, 1, 0) > 0
                         : !client.socket && (!client.start ||
                                              process_start(node_.pid(client.key)) != client.start);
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

void Server::answer(const Client& launcher) {
    std::string text{recorded_ ? arena::kAllPublished : arena::kNothingRecorded};
    if (has_unpublished_endings()) {
        text = node_.failure().value_or(text);
    }
    text = refusal_.value_or(text);
    send(launcher.socket.get(), text.data(), text.size(), MSG_NOSIGNAL);
}

bool Server::try_to_end() {
    const bool all_published = !has_unpublished_endings();
    if (!all_published) {
        if (!node_.failure()) {
            return false;
        }
        give_up_at_ = give_up_at_.value_or(monotonic_now() + kLastTries);
        if (monotonic_now() < give_up_at_) {
            return false;
        }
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
        if (client.role == Client::Role::FinishingLauncher) {
            answer(client);
        }
    }
    return true;
}

} // namespace stepprof::collector
