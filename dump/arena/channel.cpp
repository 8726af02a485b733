#include "dump/arena/channel.hpp"

#include "dump/arena/layout.hpp"
#include "dump/arena/spawn.hpp"
#include "utils/base/error.hpp"

#include <algorithm>
#include <cstring>

#include <poll.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace stepprof::arena {
namespace {

struct Message {
    std::uint32_t version;
    Request request;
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
    explicit Address(const std::string& name) {
        address_.sun_family = AF_UNIX;
        const std::size_t size = name.copy(address_.sun_path + 1, sizeof address_.sun_path - 1);
        size_ = static_cast<socklen_t>(offsetof(sockaddr_un, sun_path) + 1 + size);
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

std::string name_for(const std::string& identity) {
    return "stepprof." + std::to_string(geteuid()) + "." +
           std::to_string(std::hash<std::string>{}(identity));
}

/// Whoever binds the name starts the collector and passes it the listening socket. Requests queue
/// there meanwhile, so nobody waits for the collector to load, and a process that is killed
/// straight away has already handed over its arena.
Descriptor connect_or_start(const CollectorSettings& settings,
                            const std::filesystem::path& program) {
    const Nanoseconds deadline = monotonic_now() + kSecond;
    std::string name =
        name_for(settings.run.path.string() + '\n' + settings.run.id() + '\n' + settings.node);
    for (;;) {
        const Address address{name};
        Descriptor client = new_socket();
        const bool connected = address.connect(client);
        if (connected && peer_is_same_user(client.get())) {
            return client;
        }
        if (connected || monotonic_now() > deadline) {
            // Another user holds the name, or its holder does not answer. Start our own.
            name = "stepprof." + unique_name();
            continue;
        }
        const Descriptor listener = new_socket();
        if (address.bind(listener)) {
            if (listen(listener.get(), SOMAXCONN) != 0 || !address.connect(client)) {
                throw system_failure("cannot reach the collector");
            }
            spawn_detached({program, std::to_string(listener.get()), settings.run.path,
                            settings.run.key, std::to_string(settings.run.started_unix),
                            std::to_string(settings.every), settings.node},
                           listener.get());
            return client;
        }
        if (errno != EADDRINUSE) {
            throw system_failure("cannot reach the collector");
        }
        nap(200 * kMicrosecond);
    }
}

} // namespace

Channel::Channel(const CollectorSettings& settings, const std::filesystem::path& program)
    : socket_{connect_or_start(settings, program).release()} {
    struct stat status {};
    fstat(socket_, &status);
    device_ = status.st_dev;
    inode_ = status.st_ino;
}

bool Channel::is_ours() const noexcept {
    struct stat status {};
    return fstat(socket_, &status) == 0 && status.st_dev == device_ && status.st_ino == inode_;
}

Channel::State Channel::send(Request request, std::span<const int> descriptors) const noexcept {
    if (!is_ours()) {
        return State::Mislaid;
    }
    Envelope envelope;
    envelope.message = {kProtocolVersion, request};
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
    const bool sent = sendmsg(socket_, &envelope.header, MSG_NOSIGNAL) >= 0 || errno == EAGAIN;
    return sent ? State::Open : State::HungUp;
}

Channel::State Channel::wait(Nanoseconds duration) const noexcept {
    if (!is_ours()) {
        nap(duration);
        return State::Mislaid;
    }
    pollfd watched{.fd = socket_, .events = POLLRDHUP, .revents = 0};
    const timespec timeout = to_timespec(duration);
    return ppoll(&watched, 1, &timeout, nullptr) > 0 ? State::HungUp : State::Open;
}

std::optional<std::string> Channel::answer() const {
    std::array<char, 4096> text{};
    const ssize_t size = recv(socket_, text.data(), text.size(), 0);
    if (size <= 0) {
        return std::nullopt;
    }
    return std::string{text.data(), static_cast<std::size_t>(size)};
}

void Channel::close() noexcept {
    if (is_ours()) {
        ::close(socket_);
    }
    socket_ = -1;
}

std::optional<Received> receive_request(int socket, bool& hung_up) {
    Envelope envelope;
    const ssize_t size = recvmsg(socket, &envelope.header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC);
    if (size <= 0) {
        hung_up = size == 0 || (errno != EAGAIN && errno != EINTR);
        return std::nullopt;
    }
    Received received{envelope.message.request, {}};
    const cmsghdr* rights = CMSG_FIRSTHDR(&envelope.header);
    if (rights != nullptr && rights->cmsg_type == SCM_RIGHTS) {
        std::array<int, 2> numbers{-1, -1};
        std::memcpy(numbers.data(), CMSG_DATA(rights),
                    std::min(rights->cmsg_len - CMSG_LEN(0), sizeof numbers));
        received.descriptors = {Descriptor{numbers[0]}, Descriptor{numbers[1]}};
    }
    if (size != sizeof(Message) || envelope.message.version != kProtocolVersion ||
        received.request > Request::Finish) {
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
