#include "tests/support/shell.hpp"

#include "utils/base/host.hpp"
#include "utils/base/parse.hpp"
#include "utils/base/text.hpp"

#include <csignal>

#include <fcntl.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

namespace stepprof::test {
namespace {

namespace fs = std::filesystem;

/// SUBJECT_BUILD names another build tree to take the profiled programs from, with their library
/// and collector. That is how they are tested under the sanitizers.
std::vector<std::string> test_environment() {
    std::string programs = STEPPROF_BINARY_DIR;
    std::string path;
    std::vector<std::string> variables;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string variable = *entry;
        const std::string value = variable.substr(variable.find('=') + 1);
        const auto is = [&](const char* prefix) { return variable.starts_with(prefix); };
        if (is("SUBJECT_BUILD=")) {
            programs = value;
        } else if (is("PATH=")) {
            path = value;
        } else if (!is("STEPPROF_") && !is("OMP_") && !is("SLURM_") && !is("PMI_") &&
                   !is("OMPI_") && !is("COLUMNS=") && !is("NO_COLOR=") && !is("TAU_") &&
                   !is("PROFILEDIR=")) {
            variables.push_back(variable);
        }
    }
    variables.push_back(
        "PATH=" STEPPROF_BINARY_DIR "/bin:" + programs + "/tests/integration/programs:" +
        STEPPROF_BINARY_DIR "/tests/integration/programs:" STEPPROF_BINARY_DIR "/examples:" + path);
    variables.emplace_back("SOURCE=" STEPPROF_SOURCE_DIR);
    variables.emplace_back("BUILD=" STEPPROF_BINARY_DIR);
    variables.emplace_back("PROGRAMS=" STEPPROF_BINARY_DIR "/tests/integration/programs");
    variables.emplace_back("PYTHON=" STEPPROF_PYTHON);
    return variables;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers(words.size() + 1);
    std::transform(words.begin(), words.end(), pointers.begin(),
                   [](auto& word) { return word.data(); });
    return pointers;
}

} // namespace

Background::Background(const std::string& script, const fs::path& directory) {
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, 1, (streams_ / "out").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addopen(&actions, 2, (streams_ / "err").c_str(), O_WRONLY | O_CREAT,
                                     0600);
    posix_spawn_file_actions_addchdir_np(&actions, directory.c_str());

    // A shell that runs the tests in the background has them ignore SIGINT.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);

    std::vector<std::string> command{"sh", "-c", "ulimit -c 0; " + script};
    std::vector<std::string> environment = test_environment();
    const int error = posix_spawn(&pid_, "/bin/sh", &actions, &attributes,
                                  pointers_to(command).data(), pointers_to(environment).data());
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    REQUIRE(error == 0);
}

Background::~Background() {
    if (pid_ > 0) {
        kill(pid_, SIGKILL);
        waitpid(pid_, nullptr, 0);
    }
}

void Background::wait_for_output(const std::string& text) const {
    eventually(
        [&] { return read_file(streams_ / "out").value_or("").find(text) != std::string::npos; });
}

Result Background::finish() {
    int status = 0;
    REQUIRE(waitpid(std::exchange(pid_, -1), &status, 0) > 0);
    return {WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
            read_file(streams_ / "out").value_or(""), read_file(streams_ / "err").value_or("")};
}

Result Shell::run(const std::string& script) const {
    Result result = attempt(script);
    INFO(script << '\n' << result.out << result.err);
    REQUIRE(result.status == 0);
    return result;
}

std::map<std::string, Json> Shell::rows(const std::string& arguments) const {
    std::map<std::string, Json> result;
    const Json document = json(arguments);
    for (const Json& row : document.at("rows")) {
        result[path_of(row)] = row;
    }
    return result;
}

std::string Shell::calls(const std::string& options) const {
    std::vector<std::string> items;
    for (const auto& [path, row] : rows("report run " + options)) {
        if (!row.at("path").empty()) {
            items.push_back(path + "=" + row.at("calls").dump());
        }
    }
    return joined(items, " ");
}

pid_t Shell::collector_of(const std::string& run) const {
    const std::string argument = '\0' + (here / run).string() + '\0';
    for (const auto& entry : fs::directory_iterator{"/proc"}) {
        const auto pid = to_integer(entry.path().filename().string());
        const std::string command = pid ? read_file(entry.path() / "cmdline").value_or("") : "";
        if (command.find("stepprof-collector") < command.size() &&
            command.find(argument) < command.size()) {
            return static_cast<pid_t>(*pid);
        }
    }
    return 0;
}

void Shell::signal_collector(int signal) const {
    const pid_t collector = collector_of("run");
    REQUIRE(collector > 0);
    kill(collector, signal);
    eventually([&] { return signal != SIGKILL || !process_start(collector); });
}

Json Shell::final_info() const {
    eventually([&] { return json("info run").at("state") != "running"; });
    return json("info run");
}

std::string path_of(const Json& row) {
    return joined(row.at("path").get<std::vector<std::string>>(), "/");
}

std::vector<Json> json_lines(const std::string& text) {
    std::vector<Json> objects;
    for (const std::string& line : split(text, '\n')) {
        if (!line.empty()) {
            objects.push_back(Json::parse(line));
        }
    }
    return objects;
}

void eventually(const std::function<bool()>& condition) {
    const Nanoseconds deadline = monotonic_now() + kMinute;
    while (!condition()) {
        if (monotonic_now() > deadline) {
            FAIL("it has not happened within a minute");
        }
        nap(5 * kMillisecond);
    }
}

} // namespace stepprof::test
