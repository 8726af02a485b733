#pragma once

// HTTP on loopback. The build chooses server_httplib.cpp or server_none.cpp.

#include <functional>
#include <string>

namespace stepprof::viewer {

struct Request {
    std::string host;
    std::string path;
};

struct Response {
    int status = 0;
    std::string type;
    std::string body;
};

/// Throws an Error if this build cannot serve.
void require_server();

/// Answers GET requests to 127.0.0.1, on several threads, until the process is ended. Port 0 is any
/// free one, and `listening` is told which. Throws an Error if the port cannot be had.
void serve(int port, const std::function<Response(const Request&)>& answer,
           const std::function<void(int port)>& listening);

} // namespace stepprof::viewer
