#include "dump/arena/channel.hpp"

#include "dump/arena/layout.hpp"
#include "utils/base/error.hpp"

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <cstring>

#include <poll.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

namespace stepprof::arena {
namespace {

struct Message {
    std::uint32_t version;
    Request request;
    Identity identity;
};

/// A message with room for its descriptors.
struct Envelope {
    Message message{};
    iovec data{&message, sizeof message};
    alignas(cmsghdr) std::array<char, CMSG_SPACE(2 * sizeof(int))> control{};
    msghdr header{nullptr, 0, &data, 1, control.data(), control.size(), 0};
};

class Address {
public:
    explicit Address(std::uint64_t name) {
        address_.sun_family = AF_UNIX;
        const int size = std::snprintf(address_.sun_path + 1, sizeof address_.sun_path - 1,
                                       "stepprof.%u.%" PRIx64, geteuid(), name);
        size_ = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path)) + 1 +
                static_cast<socklen_t>(size);
    }

    [[nodiscard]] bool bind(const Descriptor& socket) const {
        return ::bind(socket.get(), reinterpret_cast<const sockaddr*>(&address_), size_) == 0;
    }
    [[nodiscard]] bool connect(const Descriptor& socket) const {
        return ::connect(socket.get(), reinterpret_cast<const sockaddr*>(&address_), size_) == 0;
    }

private:
    sockaddr_un address_{};
    socklen_t size_ = 0;
};

Descriptor new_socket() {
    Descriptor result = clear_of_standard_streams(
        Descriptor{socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)});
    if (!result) {
        throw system_failure("cannot reach the collector");
    }
    return result;
}

std::uint64_t name_for(const std::string& text) {
    return checksum(text.data(), text.size());
}

} // namespace

Channel::Channel(const CollectorSettings& settings, const std::filesystem::path& program,
                 Adoption adoption)
    : name_{name_for(settings.run.path.string() + '\n' + settings.run.id() + '\n' + settings.node)},
      spawner_{{program, settings.run.path, settings.run.key,
                std::to_string(settings.run.started_unix), std::to_string(settings.every),
                settings.node, std::to_string(settings.poll)},
               adoption} {
    reconnect();
}

/// Whoever binds the name starts the collector and passes it the listening socket. Requests queue
/// there meanwhile, so nobody waits for the collector to load, and a process that is killed
/// straight away has already handed over its arena.
void Channel::reconnect() {
    constexpr std::uint64_t shared_names = 4;
    const Nanoseconds deadline = monotonic_now() + kSecond;
    for (std::uint64_t attempt = 0;; nap(200 * kMicrosecond)) {
        const Address address{attempt < shared_names ? name_ + attempt : random_bits()};
        Descriptor client = new_socket();
        const bool connected = address.connect(client);
        if (connected && peer_is_same_user(client.get())) {
            return socket_.keep(std::move(client));
        }
        const Descriptor listener = new_socket();
        if (!connected && address.bind(listener)) {
            if (listen(listener.get(), SOMAXCONN) != 0 || !address.connect(client)) {
                throw system_failure("cannot reach the collector");
            }
            spawner_.spawn(listener.get());
            return socket_.keep(std::move(client));
        }
        if (!connected && errno != EADDRINUSE) {
            throw system_failure("cannot reach the collector");
        }
        // Another user holds the name, or its holder does not answer. The run's other processes
        // move on to the same few names, and then each to one that nobody can foresee.
        attempt += connected || monotonic_now() > deadline ? 1U : 0U;
    }
}

Channel::State Channel::send(Request request, std::span<const int> descriptors,
                             const Identity& identity) const noexcept {
    const int socket = socket_.get();
    if (socket < 0) {
        return State::Mislaid;
    }
    Envelope envelope;
    envelope.message = {kProtocolVersion, request, identity};
    if (descriptors.empty()) {
        envelope.header.msg_controllen = 0;
    } else {
        cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
        rights->cmsg_level = SOL_SOCKET;
        rights->cmsg_type = SCM_RIGHTS;
        rights->cmsg_len = CMSG_LEN(descriptors.size_bytes());
        std::memcpy(CMSG_DATA(rights), descriptors.data(), descriptors.size_bytes());
        envelope.header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    }
    // A full socket holds earlier wake-ups, which will do for this one.
    if (sendmsg(socket, &envelope.header, MSG_NOSIGNAL) >= 0 || errno == EAGAIN) {
        return State::Open;
    }
    return errno == EPIPE || errno == ECONNRESET || errno == ENOTCONN ? State::HungUp
                                                                      : State::Mislaid;
}

Channel::State Channel::wait(Nanoseconds duration) const noexcept {
    pollfd watched{.fd = socket_.get(), .events = POLLRDHUP, .revents = 0};
    const timespec timeout = to_timespec(duration);
    if (ppoll(&watched, 1, &timeout, nullptr) > 0) {
        return State::HungUp;
    }
    return watched.fd >= 0 ? State::Open : State::Mislaid;
}

std::optional<std::string> Channel::answer() const {
    std::array<char, 4096> text{};
    ssize_t size = recv(socket_.get(), text.data(), text.size(), 0);
    if (size < 0 && errno == ECONNRESET) { // It has left a request unread, and that is told first.
        size = recv(socket_.get(), text.data(), text.size(), 0);
    }
    if (size <= 0) {
        return std::nullopt;
    }
    return std::string{text.data(), static_cast<std::size_t>(size)};
}

std::optional<Received> receive_request(int socket, bool& hung_up) {
    Envelope envelope;
    const ssize_t size = recvmsg(socket, &envelope.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (size <= 0) {
        hung_up = size == 0 || (errno != EAGAIN && errno != EINTR && errno != ECONNRESET);
        return std::nullopt;
    }
    Received received{envelope.message.request, envelope.message.identity, {}};
    const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    if (rights != nullptr && rights->cmsg_type == SCM_RIGHTS) {
        std::array<int, 2> numbers{-1, -1};
        std::memcpy(numbers.data(), CMSG_DATA(rights),
                    std::min(rights->cmsg_len - CMSG_LEN(0), sizeof numbers));
        received.descriptors = {Descriptor{numbers[0]}, Descriptor{numbers[1]}};
    }
    if (size != sizeof(Message) || envelope.message.version != kProtocolVersion ||
        (envelope.header.msg_flags & MSG_TRUNC) != 0 || received.request > Request::Finish ||
        !received.identity.is_possible()) {
        throw Error{"it uses another version of stepprof than the collector"};
    }
    return received;
}

bool is_first_to_claim(const std::string& token) {
    Descriptor holder =
        clear_of_standard_streams(Descriptor{socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0)});
    if (!Address{name_for(token)}.bind(holder)) {
        return errno != EADDRINUSE;
    }
    holder.release();
    return true;
}

bool peer_is_same_user(int socket) noexcept {
    ucred peer{};
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

} // namespace stepprof::arena
