#pragma once

#include <cerrno>
#include <stdexcept>
#include <string>
#include <system_error>
#include <utility>

namespace stepprof {

/// A failure that the user can act on. The message is one line that names the thing, the cause
/// and, where there is one, the way out. Callers add context by throwing a new one.
class Error : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// Runs `work`, and puts `subject` before the message of any Error.
template <class Work>
auto about(const std::string& subject, Work&& work) {
    try {
        return std::forward<Work>(work)();
    } catch (const Error& error) {
        throw Error{subject + ": " + error.what()};
    }
}

class SystemError : public Error {
public:
    SystemError(const std::string& what, int code)
        : Error{what + ": " + std::generic_category().message(code)}, code_{code} {}

    [[nodiscard]] int code() const noexcept { return code_; }

private:
    int code_;
};

/// The error for a system call that failed, as "`what`: No such file or directory".
[[nodiscard]] inline SystemError system_failure(const std::string& what, int code = errno) {
    return {what, code};
}

} // namespace stepprof
