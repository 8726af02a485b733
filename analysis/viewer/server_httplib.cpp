#include "analysis/viewer/server.hpp"
#include "utils/base/error.hpp"

#include <httplib.h>

namespace stepprof::viewer {

void require_server() {}

void serve(int port, const std::function<Response(const Request&)>& answer,
           const std::function<void(int port)>& listening) {
    constexpr const char* loopback = "127.0.0.1";
    httplib::Server server;
    // The library's default is SO_REUSEPORT, with which two servers would share one port's clients.
    server.set_socket_options([](int socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes);
    });
    server.set_payload_max_length(0);
    server.set_default_headers({{"Cache-Control", "no-store"},
                                {"Referrer-Policy", "no-referrer"},
                                {"X-Content-Type-Options", "nosniff"},
                                {"X-Frame-Options", "DENY"}});
    server.Get(".*", [&answer](const httplib::Request& request, httplib::Response& response) {
        const auto reply =
            std::make_shared<Response>(answer({request.get_header_value("Host"), request.path}));
        response.status = reply->status;
        // A body that is given whole is compressed, which takes far longer than loopback does.
        response.set_content_provider(
            reply->body.size(), reply->type,
            [reply](std::size_t offset, std::size_t length, httplib::DataSink& sink) {
                const std::string_view body = reply->body;
                const std::string_view part = body.substr(std::min(offset, body.size()), length);
                return !part.empty() && sink.write(part.data(), part.size());
            });
    });

    const int bound = port == 0 ? server.bind_to_any_port(loopback)
                                : (server.bind_to_port(loopback, port) ? port : -1);
    if (bound < 0) {
        throw system_failure("cannot listen on port " + std::to_string(port));
    }
    listening(bound);
    if (!server.listen_after_bind()) {
        throw system_failure("the server has stopped");
    }
}

} // namespace stepprof::viewer
