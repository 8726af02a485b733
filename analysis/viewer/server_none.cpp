#include "analysis/viewer/server.hpp"
#include "utils/base/error.hpp"

namespace stepprof::viewer {

void require_server() {
    throw Error{"--serve: this stepprof was built without cpp-httplib; write a file with -o, or "
                "install libcpp-httplib-dev and build again"};
}

void serve(int /*port*/, const std::function<Response(const Request&)>& /*answer*/,
           const std::function<void(int port)>& /*listening*/) {
    require_server();
}

} // namespace stepprof::viewer
